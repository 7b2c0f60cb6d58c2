#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace riffle {

/// Who can mend a failure: the author of the recipe and its inputs, or the keeper of the machine.
enum class Cause { input, environment };

/// The one exception type that the library throws on purpose.
class Error : public std::runtime_error {
 public:
  Error(Cause cause, const std::string& message, std::string key = {})
      : std::runtime_error(message), cause_(cause), key_(std::move(key)) {}

  [[nodiscard]] Cause cause() const { return cause_; }
  /// The recipe key at fault, such as `sources.0.position`; empty when no single key is.
  [[nodiscard]] const std::string& key() const { return key_; }

 private:
  Cause cause_;
  std::string key_;
};

}  // namespace riffle
