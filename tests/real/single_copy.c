/* Says whether a large message between two ranks went through cross-memory attach. */
#define _GNU_SOURCE
#include <errno.h>
#include <mpi.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static char message[4 << 20];
static long moved;

static ssize_t counted(long result) {
    if (result > 0) moved += result;
    return result;
}

/* The MPI's libraries find these before the C library's. */
ssize_t process_vm_readv(pid_t pid, const struct iovec *local, unsigned long local_count,
                         const struct iovec *remote, unsigned long remote_count, unsigned long flags) {
    return counted(syscall(SYS_process_vm_readv, pid, local, local_count, remote, remote_count, flags));
}

ssize_t process_vm_writev(pid_t pid, const struct iovec *local, unsigned long local_count,
                          const struct iovec *remote, unsigned long remote_count, unsigned long flags) {
    return counted(syscall(SYS_process_vm_writev, pid, local, local_count, remote, remote_count, flags));
}

int main(int argc, char **argv) {
    int rank;
    long total;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0) MPI_Send(message, sizeof message, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    else MPI_Recv(message, sizeof message, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Reduce(&moved, &total, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) {
        int refused = syscall(SYS_kcmp, getpid(), getpid(), 1, 0, 0) < 0 && errno == EPERM;
        printf("kcmp is %s\n", refused ? "refused" : "not refused");
        printf("copied %s\n", total >= (long)sizeof message / 2 ? "once" : "twice");
    }
    return MPI_Finalize();
}
