import { mount } from "../shared/mount";
import { Settings } from "./Settings";
import "./settings.css";

mount(Settings);
