import { api } from "../../ui/api.js";
import { personal } from "../../ui/owner.js";
import { catalogLoaded, projectsLoaded } from "./signals.js";

/** @import { Model, Project, Settings, Upstream } from "../types.js" */

/** What there is to choose from, whichever conversation is open. */
export const catalog = {
  /** @type {Upstream | null} */
  upstream: null,
  /** @type {Model[]} */
  models: [],
  defaultModel: "",
  modelsProblem: "",
  /** @type {Project[]} */
  projects: [],
  /** Whether the last try to read it all failed. */
  unread: false,
};

export async function loadCatalog() {
  catalog.unread = false;
  try {
    await Promise.all([loadUpstream(), loadModels(), loadProjects()]);
  } catch (error) {
    catalog.unread = true;
    throw error;
  }
}

export async function loadUpstream() {
  catalog.upstream = await api("GET", "/api/upstream");
  catalogLoaded.emit();
}

export async function loadModels() {
  const listing = await api("GET", "/api/models");
  catalog.models = listing.models;
  catalog.defaultModel = listing.default;
  catalog.modelsProblem = listing.error ?? "";
  catalogLoaded.emit();
}

export async function loadProjects() {
  catalog.projects = (await api("GET", "/api/projects")).projects;
  catalogLoaded.emit();
  projectsLoaded.emit();
}

/** @param {string | null} id */
export const projectOf = (id) => catalog.projects.find((project) => project.id === id);

/** The model that these settings choose. Nothing is known of one that is not listed. @param {Settings} settings */
export function modelOf(settings) {
  const id = settings.model ?? catalog.defaultModel;
  /** @type {Model} */
  const unlisted = { id, name: id, max_input_tokens: null, max_tokens: null, efforts: [], server_tools: [] };
  return catalog.models.find((model) => model.id === id) ?? unlisted;
}

/** The model last picked, for new conversations, as long as the upstream lists it. */
export function usualModel() {
  return catalog.models.find((model) => model.id === localStorage.getItem(personal("model")))?.id ?? null;
}

/** @param {string} id */
export function rememberModel(id) {
  localStorage.setItem(personal("model"), id);
}
