#include "profcodec/heap.h"

pfc_heap_recorder pfc_program_heap;
