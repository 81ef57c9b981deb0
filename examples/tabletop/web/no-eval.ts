// Runs before any schema is made: Zod would otherwise try eval, which the pages' policy forbids.
import { z } from 'zod';

z.config({ jitless: true });
