// A content script cannot be a module, so this one only loads the real start. Its value is a
// promise, which lets the background wait for the modules when it injects them into an open tab.
import(chrome.runtime.getURL("page/bridge.js")).then(() => true);
