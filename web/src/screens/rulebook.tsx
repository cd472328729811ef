// `oddsmith rules`.

import { useCallback } from "preact/hooks";
import { unpackText } from "../page/contents.ts";
import { engine, orThrow } from "../page/engine.ts";
import type { BuiltinRules } from "../page/examples.ts";
import { Preformatted } from "../widgets/bounded.tsx";
import { Fold } from "../widgets/fold.tsx";
import { useSettled } from "../widgets/hooks.ts";

const loadRulebook = async (): Promise<BuiltinRules[]> => JSON.parse(await unpackText("rulebook"));

export function Rulebook() {
  return (
    <div class="rulebook">
      {useSettled(loadRulebook).value?.map(({ name, title }) => (
        <Fold
          key={name}
          summary={
            <>
              <code>{name}</code> <span>{title}</span>
            </>
          }
        >
          <Rules name={name} />
        </Fold>
      ))}
    </div>
  );
}

function Rules({ name }: { name: string }) {
  const { value, error } = useSettled(useCallback(() => engine.rules(name).then(orThrow), [name]));
  return <Preformatted text={value ?? error ?? "…"} />;
}
