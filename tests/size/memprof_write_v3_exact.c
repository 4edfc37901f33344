/* Budget: m0 -Os flash=7168 ram=0 stack=896 */
#include "size/memprof_write.h"

int main(void)
{
    return build_and_write(&pfc_memprof_v3_exact);
}
