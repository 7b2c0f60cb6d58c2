#pragma once

#include "support/workspace.hpp"

namespace riffle::test {

/// A file's samples as OpenImageIO or, for KTX2, ktx-parse finds them: from 0 to 1 for integers, and with the file's
/// first row as row 0. The slices of an array lie one below another.
Image read_elsewhere(const Workspace& here, const std::string& file, int mip = 0);

/// What ktx-parse makes of a header, such as "R16G16_SFLOAT LINEAR 64x32x0 levels=7 bits=16,16 rd".
std::string ktx2_header(const Workspace& here, const std::string& file);

}  // namespace riffle::test
