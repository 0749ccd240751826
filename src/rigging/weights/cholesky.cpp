#include "rigging/weights/cholesky.h"

#include <Eigen/SparseCholesky>

namespace sinew::rigging::weights {
namespace {

/// Multiplications. A surface of 50,000 vertices needs a twentieth of this; triangles joined at random need far more.
constexpr double most_work = 1e10;

using SparseMatrix = Eigen::SparseMatrix<double>;

struct Solver : Eigen::SimplicialLDLT<SparseMatrix> {
    [[nodiscard]] double predicted_work() const { return m_nonZerosPerCol.cast<double>().squaredNorm(); }
    [[nodiscard]] const SparseMatrix& lower() const { return m_matrix; }
};

} // namespace

std::optional<Cholesky> factorise(std::size_t size, std::span<const MatrixEntry> entries) {
    const auto side = static_cast<Eigen::Index>(size);
    std::vector<Eigen::Triplet<double>> triplets;
    triplets.reserve(entries.size());
    for (const MatrixEntry& entry : entries) {
        triplets.emplace_back(static_cast<int>(entry.row), static_cast<int>(entry.column), entry.value);
    }
    SparseMatrix matrix(side, side);
    matrix.setFromTriplets(triplets.begin(), triplets.end());

    Solver solver;
    solver.analyzePattern(matrix);
    if (solver.predicted_work() > most_work) {
        return std::nullopt;
    }
    solver.factorize(matrix);
    if (solver.info() != Eigen::Success) {
        return std::nullopt;
    }
    const SparseMatrix& lower = solver.lower();
    const int* place = solver.permutationP().indices().data();
    const Eigen::VectorXd diagonal = solver.vectorD();
    return Cholesky{.place = {place, place + side},
                    .starts = {lower.outerIndexPtr(), lower.outerIndexPtr() + side + 1},
                    .rows = {lower.innerIndexPtr(), lower.innerIndexPtr() + lower.nonZeros()},
                    .values = {lower.valuePtr(), lower.valuePtr() + lower.nonZeros()},
                    .diagonal = {diagonal.data(), diagonal.data() + side}};
}

} // namespace sinew::rigging::weights
