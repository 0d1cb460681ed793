/* The functions of text.h that print real numbers. */
#include "base/text.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstring>
#include <iterator>

using Format = std::chars_format;

template <typename Real, typename... Style> static RlShortText print(Real value, Style... style) {
    RlShortText out{};
    std::to_chars(out.text, std::end(out.text) - 1, std::isnan(value) ? Real(NAN) : value,
                  style...);
    return out;
}

template <typename Real> static int fewest_digits(Real value) {
    const RlShortText shortest = print(value, Format::scientific);
    return int(std::count_if(shortest.text, strchrnul(shortest.text, 'e'), isdigit));
}

RlShortText rl_text_fixed(double value, int decimals) {
    if (std::fabs(value) < 0.5 * std::pow(10, -decimals))
        value = 0; /* Not "-0.00". */
    return std::fabs(value) < 1e15 ? print(value, Format::fixed, decimals)
                                   : print(value, Format::general, 4);
}

RlShortText rl_text_real(double value) {
    return print(value == 0 ? 0 : value, Format::general, 6);
}

RlShortText rl_text_float(float value) {
    /* 16777215 reads better than 1.6777215e+07. */
    bool millions = std::fabs(value) >= 1e6F && std::fabs(value) < 1e9F;
    return millions ? print(value, Format::general, fewest_digits(value))
                    : print(value, Format::general);
}

RlShortText rl_text_double(double value) {
    return print(value, Format::general, fewest_digits(value) <= 15 ? 15 : 17);
}
