#pragma once

#include "core/filters.hpp"
#include "formats/texture.hpp"

// A swatch is a picture for people: three planes of display values from 0 to 1.
namespace riffle {

Range finite_range(const Image& values);

/// One channel as grey, or the first three as red, green and blue. Values that are not finite are magenta.
Image false_colour(const Image& values, Range range);

/// From an 8- or 16-bit picture.
Image swatch_of(const Texture& picture);

/// As large as fits `width` × `height`, in its own proportions.
Image fitted(const Image& swatch, int width, int height);

/// Into 8-bit RGB.
void paste(const Image& swatch, int left, int top, Texture& page);

}  // namespace riffle
