/* Sample profiles from branch traces and sampled stacks, as llvm-profgen makes them. A generator
 * takes samples of one program, counts them by calling context, and gives a profile: by pseudo
 * probe if the program has probes, and otherwise by line. It knows x86-64, AArch64 and Thumb. */
#ifndef PROFCODEC_GEN_H
#define PROFCODEC_GEN_H

#include "profcodec/sample.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For one thread at a time. After a failure, only pfc_gen_report_of may be used. */
typedef struct pfc_gen pfc_gen;

typedef struct pfc_gen_options {
    /* A context is shortened before it is stored: repeated runs of up to `longest_recursion` frames
     * go, and then all but the last `max_callers` callers. SIZE_MAX is no limit. */
    size_t longest_recursion, max_callers;
    size_t max_unsymbolized_callers; /* With probes: a further cap, before inlined frames count. */
    bool ignore_stacks;              /* Gives a profile without contexts. */
    bool by_line;                    /* Even if the program has probes. */
    bool keep_all_branches; /* Profiles need only calls; pfc_gen_write_unsymbolized needs this. */
    pfc_bytes debug_file;   /* An ELF file with the DWARF, if the program lacks it. */
    pfc_bytes file_name;    /* The program's name, without a folder, in a script's mmap events. */
    uint64_t process;       /* If not 0, the mmap events of other processes are ignored. */
} pfc_gen_options;

/* No limits, and all else zero. */
pfc_gen_options pfc_gen_defaults(void);

/* Borrows `elf` and the options' bytes, and keeps using `arena`, which must not be rewound.
 *
 * A fixed arena is a budget. A third of what is left of it after this call holds the counts, and
 * whenever that fills, the coldest contexts lose their outer callers and so fold into shorter ones.
 * No count is lost. PFC_NO_SPACE comes only if the counts do not fit even without contexts, or if
 * the program's own tables outgrow the rest. */
PFC_MUST_USE pfc_status pfc_gen_open(pfc_gen **gen, pfc_bytes elf, const pfc_gen_options *options,
                                     pfc_arena *arena, pfc_error *err);

/* ---- Input: use one of these three, any number of times, and then pfc_gen_finish. ---- */

/* One sampled stack: where the program was, and then its return addresses, innermost first. They
 * are as linked, and may have the Thumb bit. The stack ends at an address in the program that
 * follows no call, and the context at one outside the program.
 *
 * `instructions` is how many the sample stands for: the sampling period, times the number of equal
 * samples. They are spread over the basic block of the first address, so the profile's counts
 * estimate how often each block ran. Callers get a profile even if they have no samples. */
PFC_MUST_USE pfc_status pfc_gen_add_stack(pfc_gen *gen, const uint64_t *addresses, size_t count,
                                          uint64_t instructions, pfc_error *err);

/* What each sample of a script without branches stands for, as a script gives no period. */
#define PFC_GEN_PERIOD 1000u

/* The next whole lines of `perf script --show-mmap-events -F ip,brstack`, which need not last. An
 * error's offset counts from the start of `lines`. */
PFC_MUST_USE pfc_status pfc_gen_add_script(pfc_gen *gen, pfc_bytes lines, pfc_error *err);

/* What the addresses in an unsymbolized profile count from. */
typedef enum pfc_gen_origin {
    PFC_GEN_FROM_CODE,  /* The page of the first executable segment: LLVM's default. */
    PFC_GEN_FROM_IMAGE, /* That of the first loadable one past page 0, as in LLVM. */
    PFC_GEN_FROM_ZERO
} pfc_gen_origin;

/* The same for what `llvm-profgen --skip-symbolization` writes. */
PFC_MUST_USE pfc_status pfc_gen_add_unsymbolized(pfc_gen *gen, pfc_bytes lines,
                                                 pfc_gen_origin origin, pfc_error *err);

/* PFC_TRUNCATED  The input ended inside something.
 * PFC_MISMATCH   No sample lies in the program, or too many contradict its code. */
PFC_MUST_USE pfc_status pfc_gen_finish(pfc_gen *gen, pfc_error *err);

/* ---- Output ----
 * Each leaves the counts as they are, and `scratch` is not the generator's arena. */

/* Fills an empty profile. If its arena or `scratch` is too small, call pfc_gen_fold and try again
 * with another empty one. PFC_MISMATCH if no sample lies in a function with probes or lines. */
PFC_MUST_USE pfc_status pfc_gen_profile(pfc_gen *gen, pfc_sample_profile *profile,
                                        pfc_arena *scratch, pfc_error *err);

/* Adds every function of the program, sampled or not, to the profile's symbol list. */
PFC_MUST_USE pfc_status pfc_gen_list_functions(pfc_gen *gen, pfc_sample_profile *profile,
                                               pfc_error *err);

/* Writes the counts as `llvm-profgen --skip-symbolization` does. Nothing is written if `scratch` is
 * too small. PFC_INVALID without the option `keep_all_branches`. */
PFC_MUST_USE pfc_status pfc_gen_write_unsymbolized(const pfc_gen *gen, pfc_gen_origin origin,
                                                   pfc_arena *scratch, pfc_sink *out);

/* Folds cold contexts until the counts take about half their room. Returns false if they cannot
 * shrink, or the generator's arena is not fixed. */
bool pfc_gen_fold(pfc_gen *gen);

typedef struct pfc_gen_report {
    uint64_t samples; /* That were read. */
    /* Those that gave nothing: outside the program, in a prologue or epilogue where the stack
     * cannot be trusted, or without the branches that others have. */
    uint64_t unused_samples;
    uint64_t branchless_samples; /* Those of the last kind that lay in the program. */
    uint64_t counts;             /* The sum over all ranges of instructions that ran. */
    uint64_t folded_counts;      /* The part of it whose context was shortened to save memory. */
    uint64_t unknown_counts;     /* The part that lay in functions without probes or lines. */
    uint32_t folded_depth;       /* No context was folded to fewer callers. */
    bool has_contexts, is_by_probe;
    /* Calls lack their probes, and contexts end at them. On Arm those probes need -g. */
    bool lacks_call_probes;
    bool is_program_at_fault; /* Whether the failure is about the ELF file, not the samples. */
} pfc_gen_report;

pfc_gen_report pfc_gen_report_of(const pfc_gen *gen);

#ifdef __cplusplus
}
#endif
#endif
