# FW_CFLAGS=-fmemory-profile also counts accesses.
HEAP_CONTEXTS ?= $(if $(filter microbit,$(BOARD)),32,1024)
HEAP_DEPTH ?= $(if $(filter microbit,$(BOARD)),8,16)
HEAP_BLOCKS ?= $(if $(filter microbit,$(BOARD)),64,16384)
firmware.heap.accesses = $(filter -fmemory-profile -fmemory-profile=%,$(FW_CFLAGS))

firmware.heap.flags = -fno-omit-frame-pointer -fno-optimize-sibling-calls \
	$(if $(firmware.heap.accesses),-mllvm -memprof-use-callbacks)
firmware.heap.link = $(foreach name,$(profcodec.newlib_wrapped),-Xlinker --wrap=$(name))
firmware.heap.defines = -DHEAP_CONTEXTS=$(HEAP_CONTEXTS) -DHEAP_DEPTH=$(HEAP_DEPTH) \
	-DHEAP_BLOCKS=$(HEAP_BLOCKS) -DHEAP_ACCESSES=$(if $(firmware.heap.accesses),1,0)
