/* The operations that are one instruction, of the same name, in AVX2 and AVX-512. The including
 * header defines LANEWISE for its width. */
LANEWISE(vi, max, max_epi32)
LANEWISE(vi, min, min_epi32)
LANEWISE(vi16, max, max_epi16)
LANEWISE(vi16, min, min_epi16)
LANEWISE(vi8, max, max_epi8)
LANEWISE(vi8, min, min_epi8)
LANEWISE(vu8, max, max_epu8)
LANEWISE(vu8, min, min_epu8)
LANEWISE(vu16, mul_high, mulhi_epu16)
