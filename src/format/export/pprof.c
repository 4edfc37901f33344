/* profile.proto, from github.com/google/pprof. Each place becomes a Location and a Function of the
 * same id, since a Function names the file and places of one function may differ in that. */
#include "base/sink.h"
#include "format/export/export.h"

/* Field numbers, by message. */
enum {
    PROFILE_SAMPLE_TYPE = 1,
    PROFILE_SAMPLE = 2,
    PROFILE_MAPPING = 3,
    PROFILE_LOCATION = 4,
    PROFILE_FUNCTION = 5,
    PROFILE_STRING_TABLE = 6,
    PROFILE_DEFAULT_SAMPLE_TYPE = 14
};
enum { VALUE_TYPE_TYPE = 1, VALUE_TYPE_UNIT };
enum { SAMPLE_LOCATION_ID = 1, SAMPLE_VALUE };
enum { MAPPING_ID = 1, MAPPING_FILENAME = 5, MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_FILENAMES };
enum { MAPPING_HAS_LINE_NUMBERS = 9 };
enum { LOCATION_ID = 1, LOCATION_MAPPING_ID, LOCATION_LINE = 4 };
enum { LINE_FUNCTION_ID = 1, LINE_LINE };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_SYSTEM_NAME, FUNCTION_FILENAME, FUNCTION_START };

enum { WIRE_VARINT = 0, WIRE_BYTES = 2 };
enum { ONLY_MAPPING = 1, LONGEST_ID = 5, LONGEST_SHORT_MESSAGE = 64 };

/* A message of a few numbers, which is made whole before its length is written. */
typedef struct short_message {
    pfc_sink sink;
    uint8_t bytes[LONGEST_SHORT_MESSAGE];
} short_message;

#define SHORT_MESSAGE(name) \
    short_message name;     \
    pfc_sink_init(&(name).sink, (name).bytes, LONGEST_SHORT_MESSAGE, NULL, NULL)

static void put_number(pfc_sink *out, uint32_t field, uint64_t value)
{
    if (value == 0) return;
    pfc_put_uleb(out, field << 3 | WIRE_VARINT);
    pfc_put_uleb(out, value);
}

static void put_length(pfc_sink *out, uint32_t field, size_t size)
{
    pfc_put_uleb(out, field << 3 | WIRE_BYTES);
    pfc_put_uleb(out, size);
}

static void put_bytes(pfc_sink *out, uint32_t field, pfc_bytes bytes)
{
    put_length(out, field, bytes.size);
    pfc_put_bytes(out, bytes);
}

static void put_message(pfc_sink *out, uint32_t field, const short_message *message)
{
    put_bytes(out, field, (pfc_bytes){message->bytes, message->sink.used});
}

/* The string table has the tree's strings, and then each metric's type and unit. */
static uint32_t type_string(const pfc_call_tree *tree, uint32_t metric)
{
    return tree->strings.array.count + 2 * metric;
}

static void put_strings(pfc_sink *out, const pfc_call_tree *tree)
{
    for (uint32_t id = 0; id < tree->strings.array.count; id++)
        put_bytes(out, PROFILE_STRING_TABLE, pfc_string_at(&tree->strings, id));
    for (uint32_t metric = 0; metric < tree->metric_count; metric++) {
        put_bytes(out, PROFILE_STRING_TABLE, pfc_bytes_of(tree->metrics[metric].type));
        put_bytes(out, PROFILE_STRING_TABLE, pfc_bytes_of(tree->metrics[metric].unit));
    }
}

static void put_sample_type(pfc_sink *out, const pfc_call_tree *tree, uint32_t metric)
{
    SHORT_MESSAGE(type);
    put_number(&type.sink, VALUE_TYPE_TYPE, type_string(tree, metric));
    put_number(&type.sink, VALUE_TYPE_UNIT, type_string(tree, metric) + 1);
    put_message(out, PROFILE_SAMPLE_TYPE, &type);
}

/* `room` is enough for the ids of any stack. */
static void put_sample(pfc_sink *out, const pfc_call_tree *tree, const pfc_tree_sample *sample,
                       pfc_sink room)
{
    SHORT_MESSAGE(head);
    SHORT_MESSAGE(values);
    for (uint32_t id = sample->node; id != PFC_ROOT; id = pfc_tree_node_at(tree, id)->parent)
        pfc_put_uleb(&room, pfc_tree_node_at(tree, id)->place + 1);
    for (uint32_t metric = 0; metric < tree->metric_count; metric++)
        if (pfc_tree_measures(tree, metric)) pfc_put_uleb(&values.sink, sample->values[metric]);
    put_message(&head.sink, SAMPLE_VALUE, &values);
    put_length(&head.sink, SAMPLE_LOCATION_ID, room.used);
    put_length(out, PROFILE_SAMPLE, head.sink.used + room.used);
    pfc_put(out, head.bytes, head.sink.used);
    pfc_put(out, room.buffer, room.used);
}

/* It says that the names are final, so that pprof does not look for the program. */
static void put_mapping(pfc_sink *out, uint32_t program)
{
    SHORT_MESSAGE(mapping);
    put_number(&mapping.sink, MAPPING_ID, ONLY_MAPPING);
    put_number(&mapping.sink, MAPPING_FILENAME, program);
    put_number(&mapping.sink, MAPPING_HAS_FUNCTIONS, true);
    put_number(&mapping.sink, MAPPING_HAS_FILENAMES, true);
    put_number(&mapping.sink, MAPPING_HAS_LINE_NUMBERS, true);
    put_message(out, PROFILE_MAPPING, &mapping);
}

static void put_place(pfc_sink *out, const pfc_call_tree *tree, uint32_t id)
{
    const pfc_tree_place *place = pfc_tree_place_at(tree, id);
    const pfc_tree_function *owner = pfc_tree_function_at(tree, place->function);
    SHORT_MESSAGE(line);
    SHORT_MESSAGE(location);
    SHORT_MESSAGE(function);
    put_number(&line.sink, LINE_FUNCTION_ID, id + 1);
    put_number(&line.sink, LINE_LINE, place->line);
    put_number(&location.sink, LOCATION_ID, id + 1);
    put_number(&location.sink, LOCATION_MAPPING_ID, ONLY_MAPPING);
    put_message(&location.sink, LOCATION_LINE, &line);
    put_message(out, PROFILE_LOCATION, &location);

    /* pprof demangles a name that equals the system's. */
    put_number(&function.sink, FUNCTION_ID, id + 1);
    put_number(&function.sink, FUNCTION_NAME, owner->name);
    put_number(&function.sink, FUNCTION_SYSTEM_NAME, owner->name);
    put_number(&function.sink, FUNCTION_FILENAME, place->file ? place->file : owner->file);
    put_number(&function.sink, FUNCTION_START, owner->first_line);
    put_message(out, PROFILE_FUNCTION, &function);
}

pfc_status pfc_export_pprof(const pfc_call_tree *tree, uint32_t metric, uint32_t program,
                            pfc_arena *scratch, pfc_sink *out)
{
    pfc_mark mark = pfc_arena_mark(scratch);
    pfc_sink room = {.buffer = pfc_alloc_raw(scratch, tree->nodes.count, LONGEST_ID),
                     .capacity = (size_t)tree->nodes.count * LONGEST_ID};
    if (!room.buffer) return PFC_NO_SPACE;
    for (uint32_t id = 0; id < tree->metric_count; id++)
        if (pfc_tree_measures(tree, id)) put_sample_type(out, tree, id);
    for (uint32_t id = 0; id < tree->samples.count && out->status == PFC_OK; id++)
        put_sample(out, tree, pfc_tree_sample_at(tree, id), room);
    put_mapping(out, program);
    for (uint32_t id = 0; id < tree->places.array.count; id++) put_place(out, tree, id);
    put_strings(out, tree);
    put_number(out, PROFILE_DEFAULT_SAMPLE_TYPE, type_string(tree, metric));
    pfc_arena_rewind(scratch, mark);
    return pfc_sink_flush(out);
}
