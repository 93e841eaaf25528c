// A stand-in for NVRTC 12.1 that accepts every program, as the real one does when it makes only PTX.
extern "C" {
// NOLINTBEGIN(readability-identifier-naming)
int nvrtcVersion(int* major, int* minor) {
    *major = 12;
    *minor = 1;
    return 0;
}
int nvrtcCreateProgram() {
    return 0;
}
int nvrtcDestroyProgram() {
    return 0;
}
int nvrtcCompileProgram() {
    return 0;
}
int nvrtcGetProgramLogSize() {
    return 0;
}
int nvrtcGetProgramLog() {
    return 0;
}
int nvrtcGetPTXSize() {
    return 0;
}
int nvrtcGetPTX() {
    return 0;
}
int nvrtcGetCUBINSize() {
    return 0;
}
int nvrtcGetCUBIN() {
    return 0;
}
// NOLINTEND(readability-identifier-naming)
}
