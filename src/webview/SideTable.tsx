import type { JSX } from "preact";
import type { SideBySide } from "../reports/sideBySide";

export function SideTable({ sides: { names, lines } }: { sides: SideBySide }): JSX.Element {
  return (
    <table class="figures" aria-label="Both sides">
      <thead>
        <tr>
          <td />
          {[...names, "change"].map((name, at) => (
            <th key={at} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {lines.map(({ name, figures, change }) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {[...figures, change].map((figure, at) => (
              <td key={at}>{figure}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
