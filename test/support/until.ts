/** Waits for a condition, and fails by the deadline: a loop with none would outlive its test, and keep the run from ending. */
export async function until(
  what: string,
  isDone: () => boolean | Promise<boolean>,
  deadlineMs = 25_000,
): Promise<void> {
  const end = Date.now() + deadlineMs;
  while (!(await isDone())) {
    if (Date.now() > end) throw new Error(`Waited ${deadlineMs / 1000} s in vain until ${what}`);
    await Bun.sleep(50);
  }
}
