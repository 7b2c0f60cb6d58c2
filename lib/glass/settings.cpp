#include "glass/settings.hpp"

#include "recipe/fields.hpp"

namespace riffle::glass {

void PaneSettings::describe(Fields& fields) {
  fields.add("size", size, "Width and height.").unit("m").within(0.03, 4);
  fields.add("tilt", tilt, "0 lies flat and 90 stands upright. The wet side faces south.").unit("°").within(0, 90);
  fields.add("tile", tile, "Joins opposite edges, so that water leaving by one comes back by the other.");
  fields.add("advancing_angle", advancing_angle, "The contact angle at which a drop's front edge moves on.")
      .unit("°")
      .within(10, 90);
  fields.add("receding_angle", receding_angle, "The contact angle at which its rear edge lets go.")
      .unit("°")
      .within(5, 89);
  fields.add("flaws", flaws, "How much the surface's hold varies from place to place. It makes paths meander.")
      .within(0, 0.9);
  fields.add("flaw_size", flaw_size, "The distance between flaws.").unit("m").within(0.001, 0.1);
  fields.add("drag", drag, "A sliding drop's resistance over width × viscosity × speed.").within(20, 2000);
  fields.demand(receding_angle < advancing_angle, "receding_angle must be below advancing_angle, or no drop sticks");
}

void MistSettings::describe(Fields& fields) {
  fields.add("rate", rate, "The water that fine spray leaves on the pane, beside the rain.").unit("mm/h").within(0, 50);
  fields.add("diameter", diameter, "The mean size of its droplets in the air.").unit("m").within(5e-5, 0.002);
}

void MergeSettings::describe(Fields& fields) {
  fields.add("attract_distance", attract_distance, "Closer drops draw together, unless they are moving apart.")
      .unit("summed radii")
      .within(0.5, 1.5);
  fields.add("merge_distance", merge_distance, "Closer drops merge.").unit("summed radii").within(0.5, 1.5);
  fields.add("absorb_ratio", absorb_ratio, "A still drop with this many times another's volume absorbs it gradually.")
      .within(1, 1000);
  fields.add("seconds", seconds, "The time that drawing together takes, and absorbing.").unit("s").within(0.01, 1);
  fields.demand(merge_distance <= attract_distance, "merge_distance must not be above attract_distance");
}

void TrailSettings::describe(Fields& fields) {
  fields.add("thickness", thickness, "Of the film behind a slow drop. At 0.2 m/s it is twice this.")
      .unit("m")
      .within(0, 3e-4);
  fields.add("lifetime", lifetime, "The time in which film evaporates to 37%.").unit("s").within(0.05, 60);
  fields.add("preference", preference, "The share of the surface's hold that a fresh trail takes away.").within(0, 0.8);
  fields.add("beads", beads, "The share of a trail's length along which beads gather.").within(0, 1);
  fields.add("bead_spacing", bead_spacing, "The mean distance between beads in a run.").unit("m").within(0.001, 0.05);
}

void Settings::describe(Fields& fields) {
  fields.add("pane", pane, "The glass.");
  weather.describe(fields);
  fields.add("mist", mist, "Fine spray.");
  fields.add("humidity", humidity, "Relative humidity. Drops evaporate in proportion to what it lacks of 1.")
      .within(0, 1);
  fields.add("soak", soak, "How long it has rained before the loop starts.").unit("s").within(0, 3600);
  fields.add("merging", merging, "How drops join.");
  fields.add("trails", trails, "The film and beads that moving drops leave.");
}

}  // namespace riffle::glass
