/* What the generator knows of the sampled program: its instructions, functions, and probes or
 * lines. All but the first are looked up when a sample needs them, and kept. A failure sticks in
 * `err`, and answers are then empty, so callers check once. */
#ifndef PFC_PROFILE_GEN_PROGRAM_H
#define PFC_PROFILE_GEN_PROGRAM_H

#include "base/paths.h"
#include "base/strings.h"
#include "binary/code.h"
#include "binary/probes.h"
#include "profcodec/symbolize.h"

/* A function's name and a line offset or probe in it. Its id labels paths. */
typedef struct gen_frame {
    uint32_t name, line, discriminator;
} gen_frame;

/* Where an instruction is in the source. Discriminators are still packed. */
typedef struct gen_place {
    uint32_t callers; /* The path of frames that it is inlined into, in `chains`. */
    gen_frame leaf;   /* The name is PFC_NONE if nothing is known. */
    uint32_t frame;   /* The leaf with only its base discriminator. */
} gen_place;

/* An unbroken part of a function. */
typedef struct gen_part {
    uint64_t start, end;
    uint32_t name;
    bool is_entry;
} gen_part;

typedef struct gen_program {
    pfc_arena *arena;
    pfc_error err;
    pfc_elf elf;
    pfc_code code;
    bool has_probes;
    bool has_flow_discriminators; /* From -fs-discriminator; these are not packed. */
    pfc_probes probes;
    pfc_array symbol_parts;     /* With probes, which need no DWARF: functions by address. */
    pfc_symbolizer *symbolizer; /* Without probes. */
    pfc_set names, frames, chains, sites;
    pfc_array base_frames; /* For the last frame of each chain, that with only its base. */
} gen_program;

void pfc_program_open(gen_program *program, pfc_bytes elf, pfc_bytes debug_file, bool by_line,
                      pfc_arena *arena);

/* Fails the program unless `allocated`, which it returns. */
bool pfc_program_need(gen_program *program, bool allocated);

/* These intern, and return PFC_NONE on failure. */
uint32_t pfc_program_name(gen_program *program, pfc_bytes name);
uint32_t pfc_program_frame(gen_program *program, gen_frame frame);

static inline gen_frame pfc_program_frame_at(const gen_program *program, uint32_t id)
{
    return PFC_ITEMS(program->frames.array, gen_frame)[id];
}

/* These append to an array of uint32_t: one label, or a chain's frames with only their base
 * discriminators. */
void pfc_program_push(gen_program *program, pfc_array *labels, uint32_t label);
void pfc_program_push_chain(gen_program *program, pfc_array *labels, uint32_t chain);

/* The part of a function that holds `address`, or else the next one above it. */
bool pfc_program_next_part(gen_program *program, uint64_t address, gen_part *part);
/* Only one that holds it. */
bool pfc_program_part_at(gen_program *program, uint64_t address, gen_part *part);

/* The name of the function that starts at `site`, or PFC_NONE. */
uint32_t pfc_program_callee(gen_program *program, pfc_site site);

/* Whether the frame pointer may be the caller's there, by llvm-profgen's guess: the first two
 * instructions of a function, a return, and the instruction before one. */
bool pfc_program_lacks_frame(gen_program *program, pfc_site site);

/* For a program with probes: that of the call at `site`, or NULL. */
const pfc_probe *pfc_program_call_probe(const gen_program *program, pfc_site site);

/* Also for one with probes: whether the function around `site` has any. */
bool pfc_program_is_probed(gen_program *program, pfc_site site);

/* For a program without probes. */
gen_place pfc_program_place(gen_program *program, pfc_site site);

/* How many runs of the source one run of an instruction stands for, after unrolling. */
uint32_t pfc_program_duplication(const gen_program *program, gen_frame frame);

#endif
