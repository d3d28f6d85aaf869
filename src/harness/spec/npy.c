#include "npy.h"

#include "core/text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>

static const char magic[] = "\x93NUMPY";
enum { MAGIC_BYTES = sizeof magic - 1, LONGEST_HEADER = 1 << 14, HEADER_ALIGNMENT = 64 };

typedef struct {
    char kind; /* b, i, u or f */
    size_t size;
    bool big_endian;
    bool fortran_order;
} encoding;

static uint64_t load_bits(const unsigned char *bytes, size_t size, bool big_endian) {
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++) {
        bits = bits << 8 | bytes[big_endian ? i : size - 1 - i];
    }
    return bits;
}

static double decode_float(uint64_t bits, size_t size) {
    const int fraction_bits = size == 2 ? 10 : size == 4 ? 23 : 52;
    const int sign_bit = size == 2 ? 15 : size == 4 ? 31 : 63;
    const int top_exponent = (1 << (sign_bit - fraction_bits)) - 1;
    const int exponent = (int)(bits >> fraction_bits) & top_exponent;
    const uint64_t one = UINT64_C(1) << fraction_bits;
    const uint64_t fraction = bits & (one - 1);
    double magnitude = fraction != 0 ? NAN : INFINITY;
    if (exponent != top_exponent) {
        magnitude = ldexp((double)(exponent > 0 ? one + fraction : 2 * fraction),
                          exponent - top_exponent / 2 - fraction_bits);
    }
    return bits >> sign_bit ? -magnitude : magnitude;
}

static double decode(const unsigned char *bytes, const encoding *form) {
    const uint64_t bits = load_bits(bytes, form->size, form->big_endian);
    const uint64_t sign = UINT64_C(1) << (form->size * 8 - 1);
    if (form->kind == 'f') {
        return decode_float(bits, form->size);
    }
    return form->kind == 'i' && (bits & sign) ? -(double)((~bits & (sign - 1)) + 1) : (double)bits;
}

/* The text after `'key':` in the header's dictionary; empty if there is none. */
static const char *value_of(const char *header, const char *key) {
    const char *found = strstr(header, key);
    return found != nullptr ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

static bool read_type(const char *descr, encoding *form) {
    if (strnlen(descr, 4) < 4 || strchr("<>|", descr[0]) == nullptr ||
        strchr("biuf", descr[1]) == nullptr || strchr("1248", descr[2]) == nullptr ||
        strchr("'\"", descr[3]) == nullptr) {
        return false;
    }
    form->big_endian = descr[0] == '>';
    form->kind = descr[1];
    form->size = (size_t)(descr[2] - '0');
    return form->kind != 'f' || form->size > 1;
}

static bool read_shape(const char *tuple, npy_array *array) {
    const char *end = strchr(tuple, ')');
    if (tuple[0] != '(' || end == nullptr) {
        return false;
    }
    array->count = 1;
    for (slice rest = {tuple + 1, (size_t)(end - tuple - 1)}; rest.start != nullptr;) {
        const slice part = slice_cut(&rest, ',');
        int64_t size = 0;
        if (part.length == 0 && rest.start == nullptr) {
            break;
        }
        if (array->rank == NPY_MAX_RANK || !slice_to_whole(part, &size) || size < 0 ||
            ckd_mul(&array->count, array->count, size)) {
            return false;
        }
        array->dims[array->rank++] = size;
    }
    return true;
}

static bool read_header(FILE *stream, position file, npy_array *array, encoding *form, error *out) {
    unsigned char lead[MAGIC_BYTES + 2];
    if (fread(lead, sizeof lead, 1, stream) != 1 || memcmp(lead, magic, MAGIC_BYTES) != 0) {
        return fail_at(out, file, "not a .npy file; write it with numpy.save");
    }
    const int version = lead[MAGIC_BYTES];
    if (version < 1 || version > 3) {
        return fail_at(out, file, ".npy version %d is unknown; versions 1 to 3 are read", version);
    }
    char header[LONGEST_HEADER + 1] = "";
    const size_t length_bytes = version == 1 ? 2 : 4;
    const uint64_t length = fread(lead, length_bytes, 1, stream) == 1
                                ? load_bits(lead, length_bytes, false)
                                : UINT64_MAX;
    if (length > LONGEST_HEADER || fread(header, length, 1, stream) != 1) {
        return fail_at(out, file, "its header is cut short or damaged; write the file again");
    }
    if (!read_type(value_of(header, "descr"), form)) {
        return fail_at(
            out, file,
            "its elements are not plain numbers; save integers, or floats of 16 to 64 bits");
    }
    const char order = value_of(header, "fortran_order")[0];
    form->fortran_order = order == 'T';
    return ((order == 'T' || order == 'F') && read_shape(value_of(header, "shape"), array)) ||
           fail_at(out, file, "its header gives no valid shape and order; write the file again");
}

/* Where the file's element `index` goes when its first axis varies fastest. */
static int64_t row_major_index(const npy_array *array, int64_t index) {
    int64_t place = 0;
    for (int axis = 0; axis < array->rank; axis++) {
        place = place * array->dims[axis] + index % array->dims[axis];
        index /= array->dims[axis];
    }
    return place;
}

static int64_t bytes_left(FILE *stream) {
    /* NOLINTNEXTLINE(clang-analyzer-unix.Stream): it cannot see that fail_at returns false. */
    const long start = ftell(stream);
    if (start < 0 || fseek(stream, 0, SEEK_END) != 0) {
        return -1;
    }
    const long end = ftell(stream);
    return fseek(stream, start, SEEK_SET) == 0 ? end - start : -1;
}

bool npy_read_stream(FILE *stream, const char *name, npy_array *array, error *out) {
    const position file = {name, 0, 0};
    encoding form = {.size = 1};
    *array = (npy_array){};
    if (!read_header(stream, file, array, &form, out)) {
        return false;
    }
    const int64_t present = bytes_left(stream) / (int64_t)form.size;
    if (present < 0 || present != array->count) {
        return fail_at(out, file,
                       "%s: its shape has %" PRId64 " elements, but it holds %" PRId64
                       "; write the file again",
                       present < array->count ? "cut short" : "too long", array->count, present);
    }
    array->values = calloc((size_t)array->count + 1, sizeof *array->values);
    for (int64_t i = 0; array->values != nullptr && i < array->count; i++) {
        unsigned char bytes[sizeof(double)];
        if (fread_unlocked(bytes, form.size, 1, stream) != 1) {
            free(array->values);
            array->values = nullptr;
            break;
        }
        array->values[form.fortran_order ? row_major_index(array, i) : i] = decode(bytes, &form);
    }
    return array->values != nullptr || fail_at(out, file, "cannot read it: %s", strerror(errno));
}

bool npy_read(const char *path, npy_array *array, error *out) {
    FILE *stream = fopen(path, "rb");
    if (stream == nullptr) {
        return fail(out, "%s: cannot read it: %s", path, strerror(errno));
    }
    const bool valid = npy_read_stream(stream, path, array, out);
    fclose(stream);
    return valid;
}

bool npy_write_header(FILE *stream, int rank, const int64_t dims[]) {
    char storage[PROBLEM_TEXT_SIZE];
    text_buffer header = text_begin(storage);
    text_format(&header, "{'descr': '%cf8', 'fortran_order': False, 'shape': (",
                __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<');
    for (int axis = 0; axis < rank; axis++) {
        text_format(&header, "%" PRId64 ", ", dims[axis]);
    }
    text_add(&header, "), }");
    const int lead = MAGIC_BYTES + 4;
    const int length =
        (lead + (int)header.length) / HEADER_ALIGNMENT * HEADER_ALIGNMENT + HEADER_ALIGNMENT - lead;
    return fprintf(stream, "%s%c%c%c%c%-*s\n", magic, 1, 0, length & 0xff, length >> 8, length - 1,
                   storage) > 0;
}
