// Times one of PCL's stages: pcl PATIENCE STAGE ARGUMENT...
// Prints the JSON [seconds, value]. python/pcl.py compiles and runs it.
#include <pcl/common/io.h>
#include <pcl/features/integral_image_normal.h>
#include <pcl/features/normal_3d_omp.h>
#include <pcl/features/spin_image.h>
#include <pcl/features/vfh.h>
#include <pcl/io/pcd_io.h>
#include <pcl/search/brute_force.h>
#include <pcl/search/organized.h>
#include <pcl/segmentation/extract_clusters.h>
#include <pcl/segmentation/sac_segmentation.h>

#include <omp.h>

#include <chrono>
#include <cmath>
#include <functional>
#include <iostream>
#include <map>

namespace {

using Point = pcl::PointXYZ;
using Cloud = pcl::PointCloud<Point>;
using Normals = pcl::PointCloud<pcl::Normal>;
using Arguments = std::vector<std::string>;

struct Timed {
  double seconds;
  std::vector<double> values;
};

double patience;

// The rule of python/timing.py.
double shortest(const std::function<void()>& work) {
  using Clock = std::chrono::steady_clock;
  const auto since = [](auto start) { return std::chrono::duration<double>(Clock::now() - start).count(); };
  const auto began = Clock::now();
  double best = INFINITY;
  for (int runs = 0; since(began) < patience * (runs < 2 ? 5 : 1); ++runs) {
    const auto start = Clock::now();
    work();
    best = std::min(best, since(start));
  }
  return best;
}

template <class P> typename pcl::PointCloud<P>::Ptr load(const std::string& path) {
  auto cloud = pcl::make_shared<pcl::PointCloud<P>>();
  if (pcl::io::loadPCDFile(path, *cloud) != 0) throw std::runtime_error("cannot read " + path);
  return cloud;
}

// Sorting the neighbours by distance, as PCL does unless told not to, would only slow it.
auto unsorted_search() { return pcl::make_shared<pcl::search::KdTree<Point>>(false); }

// FILE ENCODING OUTPUT: writes the file again with all its fields.
Timed convert(const Arguments& arguments) {
  pcl::PCLPointCloud2 cloud;
  if (pcl::io::loadPCDFile(arguments.at(0), cloud) != 0) throw std::runtime_error("cannot read the file");
  const auto& encoding = arguments.at(1);
  const auto& output = arguments.at(2);
  pcl::PCDWriter writer;
  const int status = encoding == "ascii"    ? writer.writeASCII(output, cloud)
                     : encoding == "binary" ? writer.writeBinary(output, cloud)
                                            : writer.writeBinaryCompressed(output, cloud);
  if (status != 0) throw std::runtime_error("cannot write " + output);
  return {};
}

// The number of finite points, and the sum of all their coordinates.
template <class P> Timed read_as(const std::string& path) {
  typename pcl::PointCloud<P>::Ptr cloud;
  Timed result{shortest([&] { cloud = load<P>(path); }), {0, 0}};
  for (const auto& point : *cloud) {
    if (!pcl::isFinite(point)) continue;
    result.values[0] += 1;
    result.values[1] += double{point.x} + point.y + point.z;
  }
  return result;
}

// FILE HAS_COLOR
Timed read_file(const Arguments& arguments) {
  return (arguments.at(1) == "True" ? read_as<pcl::PointXYZRGBA> : read_as<Point>)(arguments.at(0));
}

// The normal of every `stride`-th finite point, zero where it has none.
std::vector<double> sampled(const Cloud& cloud, const Normals& normals, std::size_t stride) {
  std::vector<double> values;
  for (std::size_t index = 0, finite = 0; index < cloud.size(); ++index) {
    if (!pcl::isFinite(cloud[index]) || finite++ % stride != 0) continue;
    for (const float value : normals[index].normal) values.push_back(std::isfinite(value) ? value : 0);
  }
  return values;
}

// FILE RADIUS STRIDE: an organised cloud is searched through its grid.
Timed normals(const Arguments& arguments) {
  const auto cloud = load<Point>(arguments.at(0));
  Normals found;
  const double seconds = shortest([&] {
    pcl::NormalEstimationOMP<Point, pcl::Normal> estimation(omp_get_max_threads());
    estimation.setInputCloud(cloud);
    if (cloud->isOrganized())
      estimation.setSearchMethod(pcl::make_shared<pcl::search::OrganizedNeighbor<Point>>(false));
    else
      estimation.setSearchMethod(unsorted_search());
    estimation.setRadiusSearch(std::stod(arguments.at(1)));
    estimation.compute(found);
  });
  return {seconds, sampled(*cloud, found, std::stoul(arguments.at(2)))};
}

// FILE STRIDE: by the method and settings of PCL's own tutorial.
Timed integral_normals(const Arguments& arguments) {
  const auto cloud = load<Point>(arguments.at(0));
  Normals found;
  pcl::IntegralImageNormalEstimation<Point, pcl::Normal> estimation;
  estimation.setNormalEstimationMethod(estimation.AVERAGE_3D_GRADIENT);
  estimation.setMaxDepthChangeFactor(0.02f);
  estimation.setNormalSmoothingSize(10.0f);
  const double seconds = shortest([&] {
    estimation.setInputCloud(cloud);
    estimation.compute(found);
  });
  return {seconds, sampled(*cloud, found, std::stoul(arguments.at(1)))};
}

// FILE TOLERANCE: the number of inliers.
Timed plane(const Arguments& arguments) {
  const auto cloud = load<Point>(arguments.at(0));
  pcl::PointIndices inliers;
  const double seconds = shortest([&] {
    pcl::SACSegmentation<Point> segmentation;
    segmentation.setInputCloud(cloud);
    segmentation.setModelType(pcl::SACMODEL_PLANE);
    segmentation.setMethodType(pcl::SAC_RANSAC);
    segmentation.setMaxIterations(1000);
    segmentation.setDistanceThreshold(std::stod(arguments.at(1)));
    pcl::ModelCoefficients coefficients;
    segmentation.segment(inliers, coefficients);
  });
  return {seconds, {double(inliers.indices.size())}};
}

// FILE GAP: the segments' sizes, largest first.
Timed segments(const Arguments& arguments) {
  const auto cloud = load<Point>(arguments.at(0));
  std::vector<pcl::PointIndices> found;
  Timed result{shortest([&] {
    pcl::EuclideanClusterExtraction<Point> extraction;
    extraction.setInputCloud(cloud);
    extraction.setSearchMethod(unsorted_search());
    extraction.setClusterTolerance(std::stod(arguments.at(1)));
    found.clear();
    extraction.extract(found);
  }), {}};
  for (const auto& segment : found) result.values.push_back(segment.indices.size());
  return result;
}

// Times `describe` over the files of points with normals that follow the first `skipped` arguments,
// and gives the histogram of every `stride`-th result.
template <class Feature, class Describe>
Timed describe_all(const Arguments& arguments, std::size_t skipped, std::size_t stride, Describe describe) {
  std::vector<std::pair<Cloud::Ptr, Normals::Ptr>> clouds;
  for (auto path = arguments.begin() + skipped; path != arguments.end(); ++path)
    clouds.emplace_back(load<Point>(*path), load<pcl::Normal>(*path));
  Timed result;
  result.seconds = shortest([&] {
    result.values.clear();
    for (const auto& [points, normals] : clouds) {
      pcl::PointCloud<Feature> features;
      describe(points, normals, features);
      for (std::size_t index = 0; index < features.size(); index += stride)
        for (const float value : features[index].histogram) result.values.push_back(std::isfinite(value) ? value : 0);
    }
  });
  return result;
}

// SUPPORT ANGULAR STRIDE FILE...
Timed spin(const Arguments& arguments) {
  using Image = pcl::Histogram<153>;
  return describe_all<Image>(arguments, 3, std::stoul(arguments.at(2)), [&](auto points, auto normals, auto& images) {
    pcl::SpinImageEstimation<Point, pcl::Normal, Image> estimation(8, 0.0, 0);
    estimation.setInputCloud(points);
    estimation.setInputNormals(normals);
    estimation.setSearchMethod(unsorted_search());
    estimation.setRadiusSearch(std::stod(arguments.at(0)));
    estimation.setAngularDomain(arguments.at(1) == "True");
    estimation.compute(images);
  });
}

// FILE...
Timed vfh(const Arguments& arguments) {
  return describe_all<pcl::VFHSignature308>(arguments, 0, 1, [](auto points, auto normals, auto& signatures) {
    pcl::VFHEstimation<Point, pcl::Normal, pcl::VFHSignature308> estimation;
    estimation.setInputCloud(points);
    estimation.setInputNormals(normals);
    // VFH searches for nothing, and with no method given PCL would build a tree all the same.
    estimation.setSearchMethod(pcl::make_shared<pcl::search::BruteForce<Point>>());
    // PCL's own mean normal is not rescaled, as the published descriptor's is.
    Eigen::Vector3f sum = Eigen::Vector3f::Zero();
    for (const auto& normal : *normals) sum += normal.getNormalVector3fMap();
    estimation.setUseGivenNormal(true);
    estimation.setNormalToUse(sum.normalized());
    estimation.compute(signatures);
  });
}

}  // namespace

int main(int count, char** words) try {
  const std::map<std::string, Timed (*)(const Arguments&)> stages{
      {"convert", convert},   {"read", read_file}, {"normals", normals}, {"plane", plane},
      {"integral_normals", integral_normals},
      {"segments", segments}, {"spin", spin},      {"vfh", vfh}};
  const Arguments all(words, words + count);
  patience = std::stod(all.at(1));
  const auto [seconds, values] = stages.at(all.at(2))({all.begin() + 3, all.end()});
  std::cout.precision(12);
  std::cout << '[' << seconds << ",[";
  for (std::size_t index = 0; index < values.size(); ++index) std::cout << (index ? "," : "") << values[index];
  std::cout << "]]\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
