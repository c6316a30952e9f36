/** Saves the picture that is showing as a file that any viewer can draw: SVG 1.1, with no style sheet. */
import { tell } from "../app/telling.ts";
import { Button } from "../shell/parts.tsx";
import { download } from "../store/download.ts";

/** An event of the document, at which a view that is made of text draws itself. */
export const EXPORTING = "siphon-exporting";

const XML = "http://www.w3.org/XML/1998/namespace";
const SHAPES = "rect, path, text, tspan";
const COLOURS = ["fill", "stroke"];
const STYLES = ["stroke-width", "stroke-dasharray", "opacity", "font-family", "font-size", "font-weight"];
/** A Java name may hold characters that XML has no way to write. */
const UNWRITABLE = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** Browsers spell a mixed colour in ways that only browsers read, so each is painted and read back as `#rrggbb`. */
function colourSpeller(): (colour: string) => string {
  const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const known = new Map([["none", "none"]]);
  return (colour) => {
    if (pen && !known.has(colour)) {
      pen.fillStyle = colour;
      pen.fillRect(0, 0, 1, 1);
      const channels = [...pen.getImageData(0, 0, 1, 1).data.subarray(0, 3)];
      known.set(colour, `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`);
    }
    return known.get(colour) ?? colour;
  };
}

function standalone(drawing: SVGSVGElement): string {
  const [copy, spell] = [drawing.cloneNode(true) as SVGSVGElement, colourSpeller()];
  const copies = copy.querySelectorAll(SHAPES);
  for (const [index, element] of drawing.querySelectorAll(SHAPES).entries()) {
    const style = getComputedStyle(element);
    for (const name of COLOURS) copies[index]?.setAttribute(name, spell(style.getPropertyValue(name)));
    for (const name of STYLES) copies[index]?.setAttribute(name, style.getPropertyValue(name).replaceAll("px", ""));
  }

  const [width, height] = [drawing.viewBox.baseVal.width, drawing.viewBox.baseVal.height].map(Math.ceil);
  copy.setAttribute("viewBox", `0 0 ${width} ${height}`);
  const background = document.createElementNS(drawing.namespaceURI, "rect");
  for (const element of [copy, background]) {
    element.setAttribute("width", String(width));
    element.setAttribute("height", String(height));
  }
  background.setAttribute("fill", spell(getComputedStyle(drawing).backgroundColor));
  copy.prepend(background);
  copy.querySelector(".pinned-titles")?.remove();
  copy.setAttributeNS(XML, "xml:space", "preserve");
  return new XMLSerializer().serializeToString(copy).replace(UNWRITABLE, "\ufffd");
}

export function ExportSvg({ name, within = ".pane" }: { name: string; within?: string }) {
  const save = () => {
    document.dispatchEvent(new Event(EXPORTING));
    const drawing = document.querySelector<SVGSVGElement>(`${within} svg.drawing`);
    if (drawing) download(`${name}.svg`, "image/svg+xml", [standalone(drawing)]);
    else tell("There is no picture here to save.");
  };
  return (
    <Button quiet icon="save" title="Save this picture" onClick={save}>
      SVG
    </Button>
  );
}
