/* Two ranks. Prints the latency of 8 bytes, the bandwidth of 4 MB, and the time of a 4 MB all-reduce. */
#include <mpi.h>
#include <stdio.h>

enum { COUNT = 1 << 20, BYTES = COUNT * sizeof(float), WINDOW = 16 };
static float sent[COUNT], received[COUNT];
static int rank;

static void ping_pong(void) {
    if (rank == 0) MPI_Send(sent, 8, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    MPI_Recv(received, 8, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1) MPI_Send(sent, 8, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
}

static void stream(void) {
    for (int message = 0; message < WINDOW; message++) {
        if (rank == 0) MPI_Send(sent, BYTES, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
        else MPI_Recv(received, BYTES, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(MPI_COMM_WORLD);
}

static void all_reduce(void) { MPI_Allreduce(sent, received, COUNT, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD); }

/* The first tenth warms up. */
static double seconds_each(void (*step)(void), int rounds) {
    for (int round = 0; round < rounds / 10; round++) step();
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int round = 0; round < rounds; round++) step();
    return (MPI_Wtime() - start) / rounds;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    /* Untouched memory is one shared page of zeros, which is faster to copy than real data. */
    for (int index = 0; index < COUNT; index++) sent[index] = received[index] = index;
    double latency = seconds_each(ping_pong, 500000) / 2;
    double bandwidth = (double)BYTES * WINDOW / seconds_each(stream, 50);
    double reduction = seconds_each(all_reduce, 300);
    if (rank == 0) printf("measured %g %g %g\n", latency * 1e6, bandwidth / 1e9, reduction * 1e3);
    return MPI_Finalize();
}
