/* Functions of Windows 10 that Wine 8 lacks. For trials under Wine only: never shipped. */
#include <windows.h>
#include <bcrypt.h>

#define EXPORTED __declspec(dllexport)

/* bcryptprimitives.dll: random bytes, for the wheels that are written in Rust. */
EXPORTED BOOL ProcessPrng(BYTE *buffer, SIZE_T size) {
    return BCryptGenRandom(NULL, buffer, size, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0;
}

/* mscms.dll: Qt asks for the screen's colour profile, and does without one. */
EXPORTED HANDLE OpenColorProfileW(void) { return NULL; }
EXPORTED HANDLE WcsCreateIccProfile(void) { return NULL; }
EXPORTED BOOL GetColorProfileFromHandle(void) { return FALSE; }
EXPORTED BOOL CloseColorProfile(void) { return FALSE; }
