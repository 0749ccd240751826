import { CanvasTexture, Group, Mesh, MeshBasicMaterial, PlaneGeometry, RepeatWrapping, ShadowMaterial } from "three";

const squares = 20; // Along each side.

function painted(paint: (pen: CanvasRenderingContext2D, side: number) => void): CanvasTexture {
  const side = 256;
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const pen = canvas.getContext("2d");
  if (pen) {
    paint(pen, side);
  }
  return new CanvasTexture(canvas);
}

/** A grid of side 1 that fades outwards, and catches shadows. It suits a light page and a dark one. */
export class Floor extends Group {
  private readonly lines = painted((pen, side) => {
    pen.fillStyle = "#868e96";
    pen.fillRect(0, 0, side, 4);
    pen.fillRect(0, 0, 4, side);
  });

  constructor() {
    super();
    const fade = painted((pen, side) => {
      const ramp = pen.createRadialGradient(side / 2, side / 2, 0, side / 2, side / 2, side / 2);
      ramp.addColorStop(0, "#888");
      ramp.addColorStop(1, "#000");
      pen.fillStyle = ramp;
      pen.fillRect(0, 0, side, side);
    });
    this.lines.wrapS = this.lines.wrapT = RepeatWrapping;
    this.lines.repeat.setScalar(squares);
    this.lines.anisotropy = 4;
    const plane = new PlaneGeometry().rotateX(-Math.PI / 2);
    const grid = new Mesh(
      plane,
      new MeshBasicMaterial({ map: this.lines, alphaMap: fade, transparent: true, depthWrite: false }),
    );
    const shadows = new Mesh(plane, new ShadowMaterial({ opacity: 0.22, depthWrite: false }));
    shadows.receiveShadow = true;
    this.add(grid, shadows);
  }

  /** Slides the grid back under a character that has travelled so far. */
  slide(x: number, z: number): void {
    this.lines.offset.set(x, -z).multiplyScalar(squares / this.scale.x);
  }
}
