export const limits = {
  /** Entities in one project, and so in one batch. */
  entities: 5000,
  /** Entities or pieces in one page of a tool's answer. */
  page: 200,
  /** Projects of one account. */
  projects: 200,
  /** Open tables of one host. */
  tables: 100,
  /** Versions of one project, beyond which only a restore adds one. */
  versions: 1000,
  /** Images in one project. */
  images: 500,
  /** An image file, before it is scaled down. */
  imageFileBytes: 40_000_000,
  /** The longer side of a stored image. */
  imagePixels: 1024,
  /** One message from a browser. */
  messageBytes: 8_000_000,
  /** Messages that wait for a slow browser before it is dropped. */
  backlogBytes: 64_000_000,
  /** Seats at one table. */
  seats: 8,
  /** Cards in one hand. */
  hand: 100,
  /** Lines that a table's log keeps. */
  log: 100,
  /** Characters in the name of anything or anyone. */
  name: 80,
  /** Distance of a piece from the origin. */
  coordinate: 100_000,
} as const;
