#include "run/impl_filter.h"

#include <core/text.h>
#include <ctype.h>
#include <string.h>

static bool names_impl(const char *list, const char *impl) {
    for (slice rest = slice_of(list); rest.start != nullptr;) {
        const slice name = slice_cut(&rest, ',');
        for (const char *at = impl; name.length > 0 && *at != '\0'; at++) {
            if ((at == impl || !isalnum((unsigned char)at[-1])) &&
                strncmp(at, name.start, name.length) == 0) {
                return true;
            }
        }
    }
    return false;
}

bool impl_is_wanted(const impl_filter *filter, const char *impl) {
    return (filter->only[0] == '\0' || names_impl(filter->only, impl)) &&
           !names_impl(filter->skip, impl);
}
