/* Walks a sweep in address order, a tile at a time: one vector of each of 1 or GROUP_ROWS rows.
 *
 * The including file first defines `tile_state` and, for a constant `tile_shape` with at least the
 * members used here:
 *   begin_rows     makes the state
 *   begin_stretch  prepares it for a stretch; false if that needs no tiles
 *   walk_unrolled  may do a whole stretch in a faster way; false if it does not
 *   compute_tile   reads `inputs` lanes at each tap and writes `outputs` lanes to each row */

INLINE void walk_length(tile_shape shape, tile_state *state, const pool_pass *pass,
                        const pool_stretch *stretch, const char *from, char *to) {
    const int in_lanes = shape.may_shuffle ? pass->in_lanes : shape.lanes;
    const int out_lanes = shape.may_shuffle ? pass->out_lanes : shape.lanes;
    const char *const end = from + stretch->reach * shape.src_size;
    int64_t left = stretch->length;
    /* A whole vector is stored even where fewer lanes are right; the next step overwrites the rest.
     */
    while (left >= shape.lanes) {
        compute_tile(shape, state, from, to, stretch->length - left, shape.lanes, shape.lanes);
        left -= out_lanes;
        /* Without masks, a last vector that overlaps the one before is cheaper than part of one. */
        const int64_t back =
            !SIMD_MASKED_TAILS && left > 0 && left < shape.lanes && in_lanes == out_lanes
                ? shape.lanes - left
                : 0;
        left += back;
        from += (in_lanes - back) * shape.src_size;
        to += (out_lanes - back) * shape.dst_size;
    }
    for (; left > 0; left -= out_lanes) {
        const int inputs = (int)min64((end - from) / shape.src_size, shape.lanes);
        compute_tile(shape, state, from, to, stretch->length - left, inputs,
                     (int)min64(left, out_lanes));
        from += in_lanes * shape.src_size;
        to += out_lanes * shape.dst_size;
    }
}

INLINE void walk_pixels(tile_shape shape, tile_state *state, const pool_pass *pass,
                        const pool_stretch *stretch, const char *from, char *to) {
    if (walk_unrolled(shape, state, stretch, from, to)) {
        return;
    }
    for (int64_t pixel = stretch->pixels; pixel > 0; pixel--) {
        walk_length(shape, state, pass, stretch, from, to);
        from += pass->src_pixel;
        to += pass->dst_pixel;
    }
}

/* `groups` times, shape.rows rows of one span. */
INLINE void walk_rows(tile_shape shape, const pool_sweep *job, const pool_span *span,
                      const char *src, char *dst, int64_t groups) {
    const pool_pass pass = *job->pass; /* a copy, which no store can be taken to change */
    tile_state state = begin_rows(shape, job, &pass, span);
    const pool_stretch *const last = job->stretches + job->stretch_count;
    for (; groups > 0; groups--) {
        for (const pool_stretch *next = job->stretches; next < last; next++) {
            const pool_stretch stretch = *next;
            const char *from = src + stretch.src_offset;
            char *to = dst + stretch.dst_offset;
            if (!begin_stretch(shape, &state, job, span, next, src, to)) {
                continue;
            }
            walk_pixels(shape, &state, &pass, &stretch, from, to);
        }
        src += shape.rows * pass.row_step;
        dst += shape.rows * pass.dst_row;
    }
}

typedef void rows_function(const pool_sweep *job, const pool_span *span, const char *src, char *dst,
                           int64_t groups, bool is_grouped);

/* With `is_staged` the source has a row for each output row. */
INLINE void walk_spans(const pool_sweep *job, rows_function *run_rows, bool is_staged) {
    const pool_pass *pass = job->pass;
    int64_t row = job->row_begin;
    for (const pool_span *span = job->span; row < job->row_end; span++) {
        const int64_t rows = min64(job->row_end, span->first + span->count) - row;
        const char *src = job->src + (is_staged ? (row - job->row_begin) * pass->row_step
                                                : span->input * pass->src_row +
                                                      (row - span->first) * pass->row_step);
        char *dst = job->dst + (row - job->row_begin) * pass->dst_row;
        const int64_t groups = pass->groups ? rows / GROUP_ROWS : 0;
        const int64_t left = rows - groups * GROUP_ROWS;
        if (groups > 0) {
            run_rows(job, span, src, dst, groups, true);
        }
        /* Doing a few rows again, as a group, can cost less than doing the rest one by one. */
        const bool overlaps = groups > 0 && left >= (pass->slides ? 2 : 3) && !pass->streams;
        const int64_t rest = rows - (overlaps ? GROUP_ROWS : left);
        if (left > 0) {
            run_rows(job, span, src + rest * pass->row_step, dst + rest * pass->dst_row,
                     overlaps ? 1 : left, overlaps);
        }
        row += rows;
    }
}
