/** Awaits the import of an optional peer, and says what to install if it is missing. */
export async function importPeer<Module>(
  name: string,
  purpose: string,
  loading: Promise<Module>,
): Promise<Module> {
  try {
    return await loading;
  } catch (cause) {
    throw new Error(`Tabwire needs the package "${name}" for ${purpose}. Run: npm install ${name}`, {
      cause,
    });
  }
}
