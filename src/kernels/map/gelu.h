/* GELU for vectors that hold a table of 16 floats, as max(v, 0) - |v| Q(|v|). The tail Q is a
 * quartic around each multiple of 1 / GELU_PIECES_PER_UNIT, good to 3.6 roundoffs of 1, and zero in
 * the last piece. A table has a row for each power, from the highest down, and a column for each
 * piece. */
#ifndef KERNELS_MAP_GELU_H
#define KERNELS_MAP_GELU_H

#include "simd/simd.h"

static constexpr float GELU_PIECES_PER_UNIT = 2.8125F;

/* The quartics agree with Q at the Chebyshev points of their pieces. */
typedef float gelu_table[5][16];

static const gelu_table tail_of_tanh = {
    {-.0044959886F, -.01615821F, -.022982592F, -.018396435F, -.008042589F, .0009543951F,
     .0053383326F, .0057542543F, .0042278534F, .0024082672F, .0010908245F, .00039146908F,
     .00010988179F, 2.3751432e-5F, 3.8902112e-6F},
    {.06751608F, .077298045F, .0905126F, .073142186F, .021403998F, -.035744607F, -.069504865F,
     -.073017694F, -.056628633F, -.034660667F, -.016933128F, -.00654974F, -.0019767901F,
     -.00045804871F, -8.016274e-5F},
    {-4.4136927e-5F, -.003361867F, -.013124677F, .011626276F, .10897334F, .24544372F, .34308827F,
     .35413438F, .2880905F, .18856224F, .099058494F, .041221336F, .0133621795F, .003316748F,
     .0006199551F},
    {-.3989413F, -.3984162F, -.39514655F, -.4108649F, -.49259612F, -.6378038F, -.76352125F,
     -.778825F, -.6604432F, -.45989046F, -.25893587F, -.11568748F, -.040227648F, -.010688447F,
     -.0021327687F},
    {.5F, .4999681F, .49954864F, .5033009F, .5291335F, .5872198F, .64801615F, .6558822F, .57624453F,
     .42459193F, .25530106F, .12219341F, .045518044F, .012935126F, .0027539718F}};

static const gelu_table tail_of_erf = {
    {-.0043963636F, -.015843192F, -.02277427F, -.018628722F, -.008416165F, .00092385703F,
     .0056042573F, .0059489915F, .0042123306F, .0023087102F, .0010314777F, .0003851079F,
     .00012186255F, 3.2975913e-5F, 7.676986e-6F},
    {.06717161F, .076781884F, .090281956F, .074483335F, .023385242F, -.035989694F, -.072032616F,
     -.074851945F, -.056224376F, -.033259388F, -.016082399F, -.006487182F, -.0022105575F,
     -.0006417624F, -.00015969906F},
    {-4.316491e-5F, -.0033053309F, -.013347002F, .009285065F, .10555003F, .24745029F, .35169527F,
     .36021212F, .28522342F, .18125746F, .09458135F, .041142732F, .015079307F, .0046930844F,
     .0012476374F},
    {-.3989413F, -.39842469F, -.3950361F, -.40947542F, -.4903985F, -.64150417F, -.7757166F,
     -.7869267F, -.6526455F, -.44331038F, -.24881242F, -.11647865F, -.045856643F, -.015286407F,
     -.0043389224F},
    {.5F, .4999686F, .49953035F, .502991F, .52859896F, .5890925F, .65399504F, .65937984F, .569135F,
     .4109618F, .24720128F, .124254584F, .052468125F, .018715685F, .00566823F}};

INLINE vf gelu_by_pieces(const gelu_table tail, vf v) {
    const vf size = (vf)vi_min((vi)vf_abs(v), (vi)vf_splat(15 / GELU_PIECES_PER_UNIT));
    const vi piece = (vi)vf_fma(size, vf_splat(GELU_PIECES_PER_UNIT), vf_splat(0x1.8p23F));
    vf sum = (vf)vi_shuffle_wrapping(vi_load(tail[0], SIMD_BYTES), piece);
    UNROLLED
    for (int row = 1; row < 5; row++) {
        sum = vf_fma(sum, size, (vf)vi_shuffle_wrapping(vi_load(tail[row], SIMD_BYTES), piece));
    }
    /* The product makes NaN of -inf, as the usual formula does. */
    return vf_fma(-size, sum, vf_select(vf_lt(v, vf_splat(0)), v * 0, v));
}

#endif
