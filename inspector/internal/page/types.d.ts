// What document.go writes.
type Point = [number, number];
type Box = [number, number, number, number];

interface PageBody { label: string; color: string; style: string; at: Point; collider: number; owner?: string; art?: Box }
interface Figure { points: Point[]; radius?: number; sensor?: boolean; disabled?: boolean; offsets: Point[] }
interface Mark { from: Point; by: Point; color: string; label: string }
interface Span { from: number; to: number; text: string; missing?: string }
interface Lane { name: string; kind: number; spans: Span[] }

interface Step {
  frame: number;
  system: string;
  bodies?: Record<string, PageBody | null>;
  fields?: Record<string, Record<string, string | null>>;
  marks?: Mark[];
}

interface Finding {
  check: string; hint: boolean; count: number; step: number; entity: string;
  message: string; fix: string; source: string;
  outlines: PageBody[] | null;
  marks: Mark[] | null;
}

interface PageDocument {
  note: string; rate: number; yUp: boolean; level: Box;
  start: number; selected: string; closeUp: Box | null;
  steps: Step[];
  colliders: Figure[][] | null;
  findings: Finding[] | null;
  bookmarks: { frame: number; text: string }[] | null;
  meters: Record<string, Lane[]>;
}
