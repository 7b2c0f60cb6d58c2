#include "bake/rain/details.hpp"

#include <nlohmann/json.hpp>

namespace riffle {

void add_details(Context& context, const std::string& section, const std::vector<Detail>& details) {
  const auto to_json = Overloaded{[](double number) -> Json { return rounded(number, 7); },
                                  [](const std::vector<double>& numbers) {
                                    Json list = Json::array();
                                    for (const double number : numbers) list.push_back(rounded(number, 7));
                                    return list;
                                  },
                                  [](const auto& other) -> Json { return other; }};
  for (const Detail& detail : details) context.details[section][detail.key] = std::visit(to_json, detail.value);
}

void add_exact_detail(Context& context, const std::string& section, const std::string& key, double value) {
  context.details[section][key] = value;
}

void leave_out_by_default(CommonSettings& common, std::initializer_list<std::string_view> outputs) {
  if (common.outputs != CommonSettings(common.kind, common.exports.outputs, common.resolution).outputs) return;
  for (const std::string_view output : outputs) std::erase(common.outputs, output);
}

}  // namespace riffle
