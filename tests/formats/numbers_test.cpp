#include "formats/numbers.h"
#include "formats/text.h"

#include <gtest/gtest.h>

#include <cmath>

namespace sinew::test {

TEST(Numbers, ReadsEveryDecimalFormToTheNearestDouble) {
    EXPECT_EQ(to_number<double>("-0.1"), -0.1);
    EXPECT_EQ(to_number<double>("+.5"), 0.5);
    EXPECT_EQ(to_number<double>("5."), 5.0);
    EXPECT_EQ(to_number<double>("1.25E-003"), 1.25e-3);
    EXPECT_EQ(to_number<double>("123456.789012345678901234567890"), 123456.789012345678901234567890);
    EXPECT_EQ(to_number<double>("1e-999"), 0.0);
    EXPECT_EQ(to_number<float>("-1e60"), -INFINITY);
}

TEST(Numbers, ReadsNanAndInfinityAsCLibrariesPrintThem) {
    for (const char* word : {"nan", "-NaN", "-nan(ind)", "-1.#IND00", "1.#QNAN0"}) {
        EXPECT_TRUE(std::isnan(to_number<double>(word).value_or(0))) << word;
    }
    EXPECT_EQ(to_number<float>("-1.#INF00"), -INFINITY);
    EXPECT_EQ(to_number<float>("inf"), INFINITY);
}

TEST(Numbers, RefusesWhatIsNoNumber) {
    for (const char* word : {"", "-", ".", "--1", "+-1", "1e", "1.2.3", "0x10", "1 "}) {
        EXPECT_FALSE(to_number<double>(word)) << word;
        EXPECT_FALSE(to_number<std::int64_t>(word)) << word;
    }
    EXPECT_EQ(to_number<std::int64_t>("+42"), 42);
    EXPECT_FALSE(to_number<std::int64_t>("9223372036854775808"));
}

TEST(Numbers, ACommaIsADecimalMarkOrEndsTheWordButNeverGroupsDigits) {
    EXPECT_EQ(text::to_real("-1,5"), -1.5);
    EXPECT_EQ(text::to_real("1.5,"), 1.5);
    EXPECT_FALSE(text::to_real("1,234.5"));
    EXPECT_FALSE(text::to_real("1,2,3"));
}

} // namespace sinew::test
