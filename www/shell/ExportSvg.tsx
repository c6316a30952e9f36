import type { RefObject } from "preact";
import { download } from "../store/download.ts";
import { Button } from "./parts.tsx";

/** What the style sheet says about a drawing. A file has no style sheet, so these are copied into it. */
const PAINT = [
  "fill",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "opacity",
  "font-family",
  "font-size",
  "font-weight",
];

function standalone(drawing: SVGSVGElement): string {
  const copy = drawing.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll("rect, path, text, tspan");
  drawing.querySelectorAll("rect, path, text, tspan").forEach((element, index) => {
    const style = getComputedStyle(element);
    for (const name of PAINT) copies[index]?.setAttribute(name, style.getPropertyValue(name));
  });
  copy.setAttribute("viewBox", `0 0 ${drawing.getAttribute("width")} ${drawing.getAttribute("height")}`);
  copy.style.background = getComputedStyle(drawing).backgroundColor;
  // A Java name may hold characters that XML has no way to write.
  const unwritable = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
  return new XMLSerializer().serializeToString(copy).replace(unwritable, "\ufffd");
}

export function ExportSvg({ name, within }: { name: string; within: RefObject<HTMLElement | null> }) {
  const save = () => {
    const drawing = within.current?.querySelector<SVGSVGElement>("svg.drawing");
    if (drawing) download(`${name}.svg`, "image/svg+xml", [standalone(drawing)]);
  };
  return (
    <Button quiet icon="save" title="Save this picture" onClick={save}>
      SVG
    </Button>
  );
}
