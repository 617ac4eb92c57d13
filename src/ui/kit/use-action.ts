import { useMutation } from "@tanstack/react-query";

/** Does whatever it is given, and keeps the error of the last thing that failed. */
export function useAction(onDone?: () => unknown) {
  const { mutate, error, isPending } = useMutation({
    mutationFn: async (action: () => unknown) => await action(),
    onSuccess: onDone,
  });
  return { act: (action: () => unknown) => mutate(action), error, isPending };
}

export type Act = ReturnType<typeof useAction>["act"];
