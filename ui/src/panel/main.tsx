import { mount } from "../shared/mount";
import { Panel } from "./Panel";
import "./panel.css";

mount(Panel);
