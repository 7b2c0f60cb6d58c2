#pragma once

#include "core/grid.hpp"
#include "core/srgb.hpp"
#include "recipe/fields.hpp"

namespace riffle {

/// Every channel of a user's image. Integer samples are shares of their top code.
struct RawPicture {
  Image planes;
  std::optional<double> top_code;
};

RawPicture read_raw_picture(const InputPath& path);

enum class Content { data, colour };

/// A user's image as one plane or three, less any alpha. Integer colour is taken as sRGB, and made linear. `key` is
/// the recipe's, for errors.
Image read_picture(const InputPath& path, Content content, const std::string& key);

}  // namespace riffle
