#include "render/d3d11/states.h"

namespace sinew::drawing::d3d11 {

const Shaders& States::shaders(Program program) {
    return shaders_.try_emplace(program, *device_, program).first->second;
}

ID3D11RasterizerState* States::rasteriser(Faces faces, bool mirrored, bool wireframe) {
    ComPtr<ID3D11RasterizerState>& state = rasterisers_[{faces, mirrored, wireframe}];
    if (!state) {
        const D3D11_CULL_MODE one_side = faces == Faces::front ? D3D11_CULL_BACK : D3D11_CULL_FRONT;
        const D3D11_RASTERIZER_DESC description{.FillMode = wireframe ? D3D11_FILL_WIREFRAME : D3D11_FILL_SOLID,
                                                .CullMode = faces == Faces::any ? D3D11_CULL_NONE : one_side,
                                                .FrontCounterClockwise = mirrored ? FALSE : TRUE,
                                                .DepthClipEnable = TRUE,
                                                .MultisampleEnable = TRUE};
        check(device_->CreateRasterizerState(&description, &state), "make a rasteriser state");
    }
    return state.Get();
}

ID3D11BlendState* States::blend(Blend blend) {
    ComPtr<ID3D11BlendState>& state = blends_[blend];
    if (!state) {
        const bool minimum = blend == Blend::minimum;
        const D3D11_BLEND kept = minimum ? D3D11_BLEND_ONE : D3D11_BLEND_INV_SRC_ALPHA;
        const D3D11_BLEND_OP operation = minimum ? D3D11_BLEND_OP_MIN : D3D11_BLEND_OP_ADD;
        D3D11_BLEND_DESC description{.AlphaToCoverageEnable = blend == Blend::cut_out ? TRUE : FALSE};
        description.RenderTarget[0] = {.BlendEnable = minimum || blend == Blend::over ? TRUE : FALSE,
                                       .SrcBlend = D3D11_BLEND_ONE,
                                       .DestBlend = kept,
                                       .BlendOp = operation,
                                       .SrcBlendAlpha = D3D11_BLEND_ONE,
                                       .DestBlendAlpha = kept,
                                       .BlendOpAlpha = operation,
                                       .RenderTargetWriteMask = D3D11_COLOR_WRITE_ENABLE_ALL};
        check(device_->CreateBlendState(&description, &state), "make a blend state");
    }
    return state.Get();
}

ID3D11DepthStencilState* States::depth(bool writes) {
    ComPtr<ID3D11DepthStencilState>& state = depths_[writes ? 1 : 0];
    if (!state) {
        const D3D11_DEPTH_STENCIL_DESC description{.DepthEnable = TRUE,
                                                   .DepthWriteMask = writes ? D3D11_DEPTH_WRITE_MASK_ALL
                                                                            : D3D11_DEPTH_WRITE_MASK_ZERO,
                                                   .DepthFunc = D3D11_COMPARISON_LESS};
        check(device_->CreateDepthStencilState(&description, &state), "make a depth state");
    }
    return state.Get();
}

ID3D11SamplerState* States::sampler(const Sampler& sampler) {
    ComPtr<ID3D11SamplerState>& state = samplers_[sampler];
    if (!state) {
        constexpr std::array wraps{D3D11_TEXTURE_ADDRESS_WRAP, D3D11_TEXTURE_ADDRESS_CLAMP,
                                   D3D11_TEXTURE_ADDRESS_MIRROR};
        constexpr std::array filters{D3D11_FILTER_MIN_MAG_MIP_POINT, D3D11_FILTER_MIN_MAG_LINEAR_MIP_POINT,
                                     D3D11_FILTER_MIN_MAG_MIP_LINEAR, D3D11_FILTER_MIN_LINEAR_MAG_POINT_MIP_LINEAR};
        const D3D11_SAMPLER_DESC description{.Filter = filters[static_cast<std::size_t>(sampler.filter)],
                                             .AddressU = wraps[static_cast<std::size_t>(sampler.wrap_u)],
                                             .AddressV = wraps[static_cast<std::size_t>(sampler.wrap_v)],
                                             .AddressW = D3D11_TEXTURE_ADDRESS_CLAMP,
                                             .MaxAnisotropy = 1,
                                             .ComparisonFunc = D3D11_COMPARISON_NEVER,
                                             .MaxLOD = D3D11_FLOAT32_MAX};
        check(device_->CreateSamplerState(&description, &state), "make a sampler");
    }
    return state.Get();
}

} // namespace sinew::drawing::d3d11
