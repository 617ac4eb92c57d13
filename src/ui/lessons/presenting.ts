import { create } from "zustand";

export const usePresenting = create(() => ({ isPresenting: false }));
