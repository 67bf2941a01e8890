#pragma once

#include "app/drawing/drawing.hpp"
#include "app/report/point_cloud.hpp"

namespace hydrate {

struct ParetoPlot {
  const PointCloud& cloud;
  Objective across, up;
  bool is_whole_front = true;  // the two are the only objectives, so a line can join a front's points

  drawing::Drawing operator()(double width) const;
};

}  // namespace hydrate
