/* Writes an indexed container with nothing in it.
 *
 * Budget: m0 -Os flash=1600 ram=0 stack=256
 * Budget: m3 -Os flash=1280 ram=0 stack=256 */
#include "profcodec/indexed.h"
#include "size/program.h"

int main(void)
{
    static const pfc_indexed_parts parts = {.version = PFC_INDEXED_NEWEST};
    pfc_sink out = {.write = discard};
    return (int)pfc_indexed_write(&parts, &out);
}
