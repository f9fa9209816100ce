toolchain: {build: [lab-tools]}
