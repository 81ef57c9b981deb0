interface Props<Name> {
  names: readonly Name[];
  current: Name;
  onChange(name: NoInfer<Name>): void;
}

export function Tabs<Name extends string>({ names, current, onChange }: Props<Name>) {
  return (
    <div className="tabs">
      {names.map((name) => (
        <button key={name} type="button" aria-pressed={name === current} onClick={() => onChange(name)}>
          {name}
        </button>
      ))}
    </div>
  );
}
