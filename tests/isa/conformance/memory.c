/* Loads and stores of every length, against an unmapped page at either end. */
#include "conformance.h"
#include "simd/simd.h"

static uint8_t byte_at(int index) {
    return (uint8_t)(index * 151 + 131);
}

static const void *filled(int bytes, page_edge edge) {
    uint8_t *buffer = guarded(0, (size_t)bytes, edge);
    for (int i = 0; i < bytes; i++) {
        buffer[i] = byte_at(i);
    }
    return buffer;
}

static void require_bytes(const char *name, const void *actual, int bytes) {
    require(memcmp(actual, filled(bytes, AT_END), (size_t)bytes) == 0, "%s of %d bytes is wrong",
            name, bytes);
}

INLINE void check_bytes(int bytes, page_edge edge) {
    const vi loaded = vi_load(filled(bytes, edge), bytes);
    require_bytes("vi_load", &loaded, bytes);

    uint8_t *to = guarded(1, (size_t)bytes, edge);
    memset(to, 0, (size_t)bytes);
    vi_store(to, vi_load(filled(SIMD_BYTES, edge), SIMD_BYTES), bytes);
    require_bytes("vi_store", to, bytes);
    require(markers_intact(1), "vi_store of %d bytes wrote beside them", bytes);
}

#define CHECK_WIDENING(load, element, count, edge)                                                 \
    for (int lane = 0; lane < (count); lane++) {                                                   \
        const element *from = filled((count) * (int)sizeof(element), edge); /* NOLINT */           \
        require(load(from, count)[lane] == from[lane], #load " of %d: lane %d", count, lane);      \
    }

INLINE void check_widening_to_32(int count, page_edge edge){
    CHECK_WIDENING(vi_load_s8, int8_t, count, edge) CHECK_WIDENING(vi_load_u8, uint8_t, count, edge)
        CHECK_WIDENING(vi_load_u16, uint16_t, count, edge)}

INLINE void check_widening_to_16(int count, page_edge edge) {
    CHECK_WIDENING(vi16_load_s8, int8_t, count, edge)
    CHECK_WIDENING(vi16_load_u8, uint8_t, count, edge)
}

/* Headers take other paths when a length is known at compile time. */
static void check_constant_lengths(page_edge edge) {
    check_bytes(1, edge);
    check_bytes(2, edge);
    check_bytes(4, edge);
    check_bytes(SIMD_BYTES / 4, edge);
    check_bytes(SIMD_BYTES / 2, edge);
    check_bytes(SIMD_BYTES, edge);
    check_widening_to_32(LANES / 2, edge);
    check_widening_to_32(LANES, edge);
    check_widening_to_16(LANES, edge);
    check_widening_to_16(LANES * 2, edge);
}

static void check_variable_lengths(page_edge edge) {
    for (volatile uint8_t length = 0; length <= SIMD_BYTES; length++) {
        const int count = length;
        check_bytes(count, edge);
        if (count <= LANES) {
            check_widening_to_32(count, edge);
        }
        if (count <= LANES * 2) {
            check_widening_to_16(count, edge);
        }
    }
}

INLINE void check_stream(int bytes, page_edge edge) {
    uint8_t *to = guarded(1, (size_t)bytes, edge);
    memset(to, 0, (size_t)bytes);
    vi_stream(to, vi_load(filled(SIMD_BYTES, edge), SIMD_BYTES), bytes);
    simd_fence();
    require_bytes("vi_stream", to, bytes);
    require(markers_intact(1), "vi_stream of %d bytes wrote beside them", bytes);
}

void check_memory() {
    for (page_edge edge = AT_START; edge <= AT_END; edge++) {
        check_constant_lengths(edge);
        check_variable_lengths(edge);
        check_stream(SIMD_BYTES / 2, edge);
        check_stream(SIMD_BYTES, edge);
    }
}
