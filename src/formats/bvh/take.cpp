#include "formats/bvh/take.h"

#include "formats/text.h"
#include "platform/fail.h"
#include "platform/limits.h"
#include "platform/unicode.h"

#include <cmath>

namespace sinew::bvh {
namespace {

void skip_comments(text::Reader& reader) {
    while (!reader.at_end() && (reader.rest().starts_with('#') || reader.rest().starts_with("//"))) {
        reader.rest_of_line();
    }
}

/// Takes a label such as "Frames:", whose value may follow without a blank.
bool accept_label(text::Reader& reader, std::string_view lower) {
    skip_comments(reader);
    if (!text::is_keyword(reader.rest().substr(0, lower.size()), lower)) {
        return false;
    }
    for (const char letter : reader.rest().substr(0, lower.size())) {
        reader.accept(letter);
    }
    reader.accept(':');
    return true;
}

Channel parse_channel(text::Reader& reader) {
    const std::string_view word = reader.word();
    const std::string lower = lower_case(word);
    const std::size_t axis = lower.empty() ? 3 : std::string_view("xyz").find(lower[0]);
    for (const auto& [name, property] :
         {std::pair("position", Property::translation), std::pair("rotation", Property::rotation),
          std::pair("scale", Property::scale)}) {
        if (axis < 3 && lower.substr(1) == name) {
            return {property, static_cast<int>(axis)};
        }
    }
    reader.refuse_word(word, "a channel such as Xposition or Zrotation");
}

void parse_channels(text::Reader& reader, Take& take, Joint& joint) {
    constexpr float most = 9;
    const float count = reader.finite_number("the number of channels");
    if (count < 0 || count > most || count != std::floor(count) || !joint.channels.empty()) {
        reader.refuse("a joint has one list of 0 to 9 channels");
    }
    joint.first_column = take.columns;
    for (int i = 0; i < static_cast<int>(count); ++i, ++take.columns) {
        joint.channels.push_back(parse_channel(reader));
    }
}

/// Reads from after the keyword to the opening brace.
Index open_joint(text::Reader& reader, Take& take, Index parent, bool is_end_site) {
    if (take.joints.size() >= limits::joints) {
        fail(ErrorKind::limit, "{}: has more joints than the limit of {}", reader.place(), limits::joints);
    }
    std::string name(reader.rest_of_line("{"));
    name = text::trimmed(std::string_view(name).substr(0, name.find(" # ")));
    if (name.size() >= 2 && name.front() == '"' && name.back() == '"') {
        name = name.substr(1, name.size() - 2);
    }
    if (name.empty()) {
        name =
            is_end_site ? take.joints[parent].name.substr(0, 256) + "_end" : fmt::format("joint{}", take.joints.size());
    }
    skip_comments(reader);
    if (!reader.accept('{')) {
        reader.refuse_word(reader.word(), "\"{\"");
    }
    take.joints.push_back({.name = std::move(name), .parent = parent, .is_end_site = is_end_site});
    return static_cast<Index>(take.joints.size() - 1);
}

/// Reads from after ROOT to its closing brace. It keeps no stack, so a chain may be of any length.
void parse_tree(text::Reader& reader, Take& take) {
    for (Index open = open_joint(reader, take, none, false); open != none;) {
        skip_comments(reader);
        Joint& joint = take.joints[open];
        if (reader.accept('}')) {
            open = joint.parent;
        } else if (reader.accept("offset")) {
            for (int axis = 0; axis < 3; ++axis) {
                joint.offset[axis] = reader.finite_number("an offset");
            }
        } else if (reader.accept("channels")) {
            parse_channels(reader, take, joint);
        } else if (reader.accept("joint")) {
            open = open_joint(reader, take, open, false);
        } else if (accept_label(reader, "end")) {
            accept_label(reader, "site");
            open = open_joint(reader, take, open, true);
        } else {
            reader.refuse_word(reader.word(), "OFFSET, CHANNELS, JOINT, End Site or \"}\"");
        }
    }
}

/// Adds a value. Where the cameras lost a marker it is not finite: the frame before then stands in, and this is false.
bool add_value(Take& take, float value) {
    const bool finite = std::isfinite(value);
    const float earlier = take.values.size() >= take.columns ? take.values[take.values.size() - take.columns] : 0;
    take.values.push_back(finite ? value : earlier);
    return finite;
}

/// Reads every value to the end of the file. Returns the fault of the first row that is not one frame, or nothing.
std::string parse_values(text::Reader& reader, Take& take) {
    std::string misfit;
    bool has_gap = false;
    std::size_t in_row = 0;
    for (skip_comments(reader); !reader.at_end(); skip_comments(reader)) {
        const std::string_view word = reader.word();
        const std::optional<double> number = text::to_real(word);
        if (!number && !reader.rest().empty()) {
            reader.refuse_word(word, "a channel's value");
        }
        if (!number) {
            break; // The file is cut inside this number.
        }
        if (!add_value(take, static_cast<float>(*number)) && !has_gap) {
            has_gap = true;
            warn(take.warnings, WarningKind::repaired,
                 "{}: a value is not finite; holding each such channel from the frame before", reader.place());
        }
        ++in_row;
        if (!reader.at_line_end() && !text::trimmed(reader.rest().substr(0, 4)).starts_with('#')) {
            continue;
        }
        // The last row may be short.
        if (misfit.empty() &&
            (in_row > take.columns || (in_row < take.columns && !text::trimmed(reader.rest()).empty()))) {
            misfit = fmt::format("{}: the row has {} values, but the joints have {} channels", reader.place(), in_row,
                                 take.columns);
        }
        in_row = 0;
    }
    return misfit;
}

/// A row must be a frame, unless the values number just as `promised` says.
void parse_rows(text::Reader& reader, Take& take, double promised) {
    const std::string misfit = parse_values(reader, take);
    take.frames = take.values.size() / take.columns;
    const bool as_promised = static_cast<double>(take.frames) == promised && take.values.size() % take.columns == 0;
    if (!as_promised && !misfit.empty()) {
        fail(ErrorKind::bad_input, "{}", misfit);
    }
    if (take.frames == 0 && promised > 0) {
        reader.refuse("the file ends before its first frame does; it is cut short");
    }
    if (!as_promised) {
        warn(take.warnings, WarningKind::repaired,
             "{}: the header promises {} frames, but the file holds {}; reading those", reader.place(), promised,
             take.frames);
    }
}

/// The frame time that `written` was rounded or cut from: 1/120 for 0.008333. With fewer than three digits, or where no
/// whole or NTSC rate fits, it stands as it is.
double unrounded_frame_time(double written) {
    constexpr double float_share = 1e-6; // A longer number may have passed through a float.
    double last_digit = std::pow(10.0, std::floor(std::log10(written)));
    while (std::abs(std::remainder(written, last_digit)) > 1e-9 * written && last_digit > float_share * written) {
        last_digit /= 10;
    }
    const double rate = std::round(1 / written);
    for (const double exact : {1 / rate, 1.001 / rate}) {
        if (rate > 0 && written > 99 * last_digit &&
            std::abs(exact - written) < std::max(last_digit, float_share * written)) {
            return exact;
        }
    }
    return written;
}

void parse_motion(text::Reader& reader, Take& take) {
    if (!accept_label(reader, "frames")) {
        reader.refuse_word(reader.word(), "\"Frames:\"");
    }
    const double promised = reader.number("the number of frames");
    if (!accept_label(reader, "frame") || !accept_label(reader, "time")) {
        reader.refuse_word(reader.word(), "\"Frame Time:\"");
    }
    take.frame_time = reader.number("the time of a frame");
    if (!(take.frame_time >= 1e-6 && take.frame_time <= 1e6)) {
        take.frame_time = 1.0 / 30;
        warn(take.warnings, WarningKind::guessed, "{}: the frame time is of no use; taking 30 frames a second",
             reader.place());
    }
    take.frame_time = unrounded_frame_time(take.frame_time);
    if (take.columns > 0) {
        parse_rows(reader, take, promised);
    }
}

} // namespace

Take parse(std::string_view text, const std::string& file_name) {
    text::Reader reader(text, file_name);
    Take take;
    accept_label(reader, "hierarchy");
    for (skip_comments(reader); reader.accept("root"); skip_comments(reader)) {
        parse_tree(reader, take);
    }
    if (take.joints.empty()) {
        reader.refuse_word(reader.word(), "the HIERARCHY and ROOT of a BVH file");
    }
    if (reader.at_end()) {
        warn(take.warnings, WarningKind::repaired, "{}: the file has no MOTION; reading only its skeleton",
             reader.place());
    } else if (accept_label(reader, "motion")) {
        parse_motion(reader, take);
    } else {
        reader.refuse_word(reader.word(), "ROOT or MOTION");
    }
    return take;
}

} // namespace sinew::bvh
