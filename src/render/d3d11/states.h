// Direct3D 11's state objects, each made when it is first needed.
#pragma once

#include "render/d3d11/resources.h"

#include <map>
#include <tuple>

namespace sinew::drawing::d3d11 {

class States {
public:
    explicit States(ID3D11Device& device) : device_(&device) {}

    [[nodiscard]] const Shaders& shaders(Program program);
    /// `faces` is not `each`.
    [[nodiscard]] ID3D11RasterizerState* rasteriser(Faces faces, bool mirrored, bool wireframe);
    [[nodiscard]] ID3D11BlendState* blend(Blend blend);
    [[nodiscard]] ID3D11DepthStencilState* depth(bool writes);
    [[nodiscard]] ID3D11SamplerState* sampler(const Sampler& sampler);

private:
    ID3D11Device* device_;
    std::map<Program, Shaders> shaders_;
    std::map<std::tuple<Faces, bool, bool>, ComPtr<ID3D11RasterizerState>> rasterisers_;
    std::map<Blend, ComPtr<ID3D11BlendState>> blends_;
    std::array<ComPtr<ID3D11DepthStencilState>, 2> depths_;
    std::map<Sampler, ComPtr<ID3D11SamplerState>> samplers_;
};

} // namespace sinew::drawing::d3d11
