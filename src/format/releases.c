#include "profcodec/indexed.h"

enum { V0 = 1 << 0, V1 = 1 << 1, V2 = 1 << 2, V3 = 1 << 3, V4 = 1 << 4 };

static const pfc_llvm_release releases[] = {
    {8, 4, 5, 0, 0, 0, false},
    {9, 4, 5, 0, 0, 0, false},
    {10, 5, 5, 0, 0, 0, false},
    {11, 5, 6, 0, 0, 0, false},
    {12, 5, 7, 0, 0, 0, false},
    {13, 7, 7, 0, 0, 0, false},
    {14, 8, 7, 0, 0, 0, false},
    {15, 8, 8, V0, 0, 19, false},
    {16, 8, 9, V0, 0, 25, false},
    {17, 8, 10, V0, 0, 25, false},
    {18, 9, 11, V0, 0, 25, false},
    {19, 10, 12, V0 | V1 | V2 | V3, 0, 27, true},
    {20, 10, 12, V2 | V3, 3, 27, true},
    {21, 10, 12, V2 | V3 | V4, 3, 27, true},
    {22, 10, 13, V2 | V3 | V4, 3, 27, true},
    {23, 11, 14, V2 | V3 | V4, 3, 27, true},
};

const pfc_llvm_release *pfc_llvm_release_of(uint64_t number)
{
    if (number < PFC_LLVM_OLDEST || number > PFC_LLVM_NEWEST) return NULL;
    return &releases[number - PFC_LLVM_OLDEST];
}
