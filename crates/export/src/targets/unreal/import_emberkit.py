"""Imports each flipbook under Assets into /Game/Emberkit, and makes its material.

Run it from the Unreal editor: Tools > Execute Python Script.
"""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

import unreal

HERE = Path(__file__).resolve().parent
TOOLS = unreal.AssetToolsHelpers.get_asset_tools()
EDITING = unreal.MaterialEditingLibrary


def set_properties(target: unreal.Object, **properties: Any) -> None:
    for name, value in properties.items():
        target.set_editor_property(name, value)


def import_sheet(folder: Path, sheet: dict[str, Any], destination: str) -> unreal.Texture2D:
    name = "T_" + Path(sheet["file"]).stem
    task = unreal.AssetImportTask()
    set_properties(task, filename=str(folder / sheet["file"]), destination_path=destination, destination_name=name)
    set_properties(task, automated=True, replace_existing=True)
    TOOLS.import_asset_tasks([task])
    texture = unreal.load_asset(f"{destination}/{name}")
    kinds = unreal.TextureCompressionSettings
    if sheet["float"]:
        compression = kinds.TC_HDR
    else:
        compression = kinds.TC_BC7 if sheet["srgb"] else kinds.TC_VECTOR_DISPLACEMENTMAP
    wrap = unreal.TextureAddress.TA_WRAP
    set_properties(texture, compression_settings=compression, srgb=sheet["srgb"], address_x=wrap, address_y=wrap)
    if sheet["role"] == "motion":
        set_properties(texture, mip_gen_settings=unreal.TextureMipGenSettings.TMGS_NO_MIPMAPS)
    unreal.EditorAssetLibrary.save_loaded_asset(texture)
    return texture


def sampler_type(texture: unreal.Texture2D) -> unreal.MaterialSamplerType:
    kinds = unreal.MaterialSamplerType
    return kinds.SAMPLERTYPE_COLOR if texture.get_editor_property("srgb") else kinds.SAMPLERTYPE_LINEAR_COLOR


def renew_material(material: unreal.Material, code: str) -> None:
    """Brings a new bake into a material, and leaves the rest of its graph as the artist has it."""

    def nodes(kind: str) -> list[unreal.MaterialExpression]:
        return [found for found in unreal.ObjectIterator(getattr(unreal, "MaterialExpression" + kind)) if found.get_outer() == material]

    for custom in nodes("Custom"):
        earlier = custom.get_editor_property("code")
        if "FlipbookKernel" not in earlier:
            continue
        custom.set_editor_property("code", code)
        # A node that took its values as inputs left the gain to a parameter.
        for parameter in nodes("ScalarParameter") if "Columns" in earlier else []:
            if parameter.get_editor_property("parameter_name") == "Gain":
                parameter.set_editor_property("default_value", 1.0)
    for sheet in nodes("TextureObject"):
        texture = sheet.get_editor_property("texture")
        if texture and texture.get_path_name().startswith("/Game/Emberkit/"):
            sheet.set_editor_property("sampler_type", sampler_type(texture))


def make_material(name: str, code: str, textures: dict[str, unreal.Texture2D], destination: str) -> unreal.Material:
    material = TOOLS.create_asset(f"M_{name}", destination, unreal.Material, unreal.MaterialFactoryNew())
    set_properties(material, blend_mode=unreal.BlendMode.BLEND_ALPHA_COMPOSITE, two_sided=True)
    set_properties(material, shading_model=unreal.MaterialShadingModel.MSM_UNLIT, used_with_niagara_sprites=True)

    def node(kind: str, inputs: dict[str, unreal.MaterialExpression] | None = None, **properties: Any) -> unreal.MaterialExpression:
        made = EDITING.create_material_expression(material, getattr(unreal, "MaterialExpression" + kind))
        if kind == "Custom":
            properties["inputs"] = [custom_input(pin) for pin in inputs or {}]
        set_properties(made, **properties)
        for pin, source in (inputs or {}).items():
            EDITING.connect_material_expressions(source, "", made, pin)
        return made

    def sheet(role: str) -> unreal.MaterialExpression:
        return node("TextureObject", texture=textures[role], sampler_type=sampler_type(textures[role]))

    def parameter(title: str, value: float) -> unreal.MaterialExpression:
        return node("ScalarParameter", parameter_name=title, default_value=value)

    age = node("Add", {"A": node("ParticleRelativeTime"), "B": parameter("Age", 0.0)})
    inputs = {"Colors": sheet("color"), "Motion": sheet("motion"), "UV": node("TextureCoordinate"), "Age": age}
    played = node("Custom", inputs, code=code, output_type=unreal.CustomMaterialOutputType.CMOT_FLOAT4)
    color = node("ComponentMask", {"": played}, r=True, g=True, b=True, a=False)
    light = node("Multiply", {"A": color, "B": parameter("Gain", 1.0)})
    EDITING.connect_material_property(light, "", unreal.MaterialProperty.MP_EMISSIVE_COLOR)
    alpha = node("ComponentMask", {"": played}, r=False, g=False, b=False, a=True)
    EDITING.connect_material_property(alpha, "", unreal.MaterialProperty.MP_OPACITY)
    EDITING.layout_material_expressions(material)
    return material


def custom_input(name: str) -> unreal.CustomInput:
    pin = unreal.CustomInput()
    pin.set_editor_property("input_name", name)
    return pin


def node_code(folder: Path, flipbook: dict[str, Any]) -> str:
    """The effect's own node or, if its settings have no `format`, the shared one with those values written in."""
    if "format" in flipbook:
        return (folder / "Flipbook.hlsl").read_text(encoding="utf-8")
    code = (HERE / "CustomNodes" / "Flipbook.hlsl").read_text(encoding="utf-8")
    for key in ["columns", "rows", "keys", "loop", "strength", "two_way", "straight"]:
        code = re.sub(rf"\b{key.title().replace('_', '')}\b", str(float(flipbook[key])), code)
    return code.replace("book.gain = 1.0;", f"book.gain = {float(flipbook['gain'])};")


def import_flipbook(folder: Path) -> None:
    flipbook = json.loads((folder / "settings.json").read_text(encoding="utf-8"))
    place = f"/Game/Emberkit/{folder.name}"
    sheets = {sheet["role"]: import_sheet(folder, sheet, place) for sheet in flipbook["sheets"]}
    code, path = node_code(folder, flipbook), f"{place}/M_{folder.name}"
    if unreal.EditorAssetLibrary.does_asset_exist(path):
        material = unreal.load_asset(path)
        renew_material(material, code)
    else:
        material = make_material(folder.name, code, sheets, place)
    EDITING.recompile_material(material)
    unreal.EditorAssetLibrary.save_loaded_asset(material)


for settings in sorted(HERE.glob("Assets/*/settings.json")):
    import_flipbook(settings.parent)
