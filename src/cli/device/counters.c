/* Captures of counters become raw profiles, with the names and records of the ELF file. */
#include "base/arithmetic.h"
#include "cli/device/kinds.h"
#include "profile/device/counter_runs.h"

void cli_check_counters(pfc_cursor *numbers)
{
    pfc_captured_counters capture;
    pfc_read_counters(numbers, &capture);
}

static pfc_bytes profile_of(const pfc_counter_runs *runs, unsigned profile, pfc_arena *arena)
{
    pfc_sink out = {0};
    do pfc_counter_runs_put(runs, profile, &out);
    while (cli_make_room(&out, arena));
    return (pfc_bytes){out.buffer, out.used};
}

static void tell_of_losses(const pfc_counter_runs *runs, const char *path)
{
    if (runs->dropped)
        cli_warn("%s: the value pool had no room for %ju events; enlarge PFC_DEFINE_VALUE_POOL, or "
                 "VALUE_SLOTS for make firmware (a place keeps at most 32 values in any pool)",
                 path, (uintmax_t)runs->dropped);
    if (runs->lost_updates)
        cli_warn(
            "%s: %ju counts fell between captures that were taken for one run; if interrupts or "
            "threads undo each other's updates, compile with -fprofile-update=atomic; if the "
            "device was reset there, split the log into a file for each boot",
            path, (uintmax_t)runs->lost_updates);
}

void cli_convert_counters(const cli_captures *captures, cli_batch *batch)
{
    pfc_arena *scratch = cli_arena_open();
    pfc_counter_runs runs;
    pfc_counter_runs_init(&runs, &captures->program->elf, scratch);
    for (size_t i = 0; i < captures->count; i++) {
        const cli_capture *capture = &captures->items[i];
        pfc_error err = {0};
        if (pfc_counter_runs_add(&runs, capture->numbers, capture->follows_damage, &err))
            cli_reject_capture(batch, capture, &err);
    }
    unsigned count = pfc_counter_runs_finish(&runs);
    if (runs.err.status == PFC_LIMIT)
        cli_fail("%s: %s", captures->program->input.path, cli_error_text(&runs.err));
    cli_program_check(captures->program, &runs.err);
    tell_of_losses(&runs, captures->path);
    for (unsigned i = 0; i < count; i++) {
        uint64_t weight = pfc_saturating_mul(captures->weight, UINT64_C(1) << i);
        cli_batch_append(
            batch, cli_input_of(captures->path, weight, profile_of(&runs, i, captures->arena)));
    }
    cli_arena_close(scratch);
}
