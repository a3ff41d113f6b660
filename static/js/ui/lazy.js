import { ApiError } from "./api.js";

const ADVICE = "Part of the page could not be loaded. Check that Rillet is running, then reload.";

/**
 * Code that is fetched on first use is out of reach while the server is down, and gone once it has been upgraded.
 * @template Module
 * @param {Promise<Module>} importing
 */
export const lazy = (importing) =>
  importing.catch((cause) => {
    throw Object.assign(new ApiError(0, "network_error", ADVICE), { cause });
  });
