// What Emscripten makes of binding.cpp.
declare module "*/built/core.js" {
  export interface Core {
    HEAPU8: Uint8Array;
    onProgress: (stage: string, done: number) => boolean;
    UTF8ToString(pointer: number): string;
    stringToNewUTF8(text: string): number;
    _free(pointer: number): void;
    _sinew_input(name: number, size: number): number;
    _sinew_output(name: number): number;
    _sinew_call(request: number): number;
    _sinew_release(): void;
  }

  export default function createCore(settings: {
    instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
  }): Promise<Core>;
}
